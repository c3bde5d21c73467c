package io.tallygate.bench;

import io.tallygate.bench.Wrk.ResponseStats;
import java.time.Duration;
import java.util.List;

/** Sends requests for a given time, and fills in their placeholders. */
interface LoadGenerator {
  /** Each line is a method and a path. They are sent in turn. */
  ResponseStats send(String url, List<String> lines, int targets, Duration length);
}
