package io.tallygate.api.live;

import static java.util.Objects.requireNonNull;

import io.tallygate.api.TargetJson;
import io.tallygate.api.auth.Caller;
import io.tallygate.model.Answer;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.TargetView;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The latest state of a target that streams watch. Its JSON is written once for each change and
 * kind of caller, however many streams send it. Confined to one event loop.
 */
final class WatchedTarget {
  private static final int ANYONE = 0;
  private static final int OWNER = 1;
  private static final int SERVICE = 2;

  /**
   * A feed's entry.
   *
   * @param version changes only if the JSON does, so a change of a private count sends no event
   * @param from the answer that it was last checked against
   */
  @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
  record Entry(byte[] json, int version, Answer from) {}

  final Request.Read read;
  int streams;

  /** Why the latest read failed, if it did. */
  @Nullable Problem failure;

  private final @Nullable Entry[] entries = new Entry[SERVICE + 1];
  private Answer answer = Problem.NO_STORE;
  private long readNumber;
  private int lastVersion;

  WatchedTarget(Request.Read read) {
    this.read = read;
  }

  /** Reads are numbered as they start, so that a slow one does not undo a later one. */
  void update(Answer next, long number) {
    if (number < readNumber) {
      return;
    }
    readNumber = number;
    failure = next instanceof Problem problem ? problem : null;
    if (!(next instanceof TargetView) && answer instanceof TargetView last) {
      // In a stream, a problem would say that the target is gone.
      next = new TargetView(last.counts(), last.access(), null, false, true);
    }
    answer = next.equals(answer) ? answer : next;
  }

  @SuppressWarnings("ReferenceEquality") // update() keeps the old answer if the new one is equal.
  Entry entryFor(Caller caller) {
    int kind = kindOf(caller);
    Entry entry = entries[kind];
    if (entry == null || entry.from() != answer) {
      byte[] json = TargetJson.entry(caller, read, answer);
      boolean same = entry != null && Arrays.equals(json, entry.json());
      entry = new Entry(json, same ? requireNonNull(entry).version() : ++lastVersion, answer);
      entries[kind] = entry;
    }
    return entry;
  }

  private int kindOf(Caller caller) {
    if (caller instanceof Caller.Service) {
      return SERVICE;
    }
    return answer instanceof TargetView view && caller.owns(read.type(), read.id(), view.access())
        ? OWNER
        : ANYONE;
  }
}
