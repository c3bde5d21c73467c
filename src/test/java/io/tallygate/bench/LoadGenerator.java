package io.tallygate.bench;

import io.tallygate.bench.Wrk.ResponseStats;
import java.time.Duration;

/** Sends requests for a given time, and fills in the placeholders of their path. */
interface LoadGenerator {
  ResponseStats send(String url, String method, String path, int targets, Duration length);
}
