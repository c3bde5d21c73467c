package io.tallygate.counters.cache;

import io.tallygate.model.Change;
import io.tallygate.model.WriteStatus;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.msgpack.core.MessageUnpacker;

/**
 * The status that {@code lib/rules.lua} gave each change of a batch. Stream entries hold these
 * codes, so they must never change.
 */
final class WriteStatusCodes {
  private static final int SKIPPED = 0;
  private static final int FIRST_TAP = 1;

  /** Indexed by code, starting at {@link #FIRST_TAP}. */
  private static final List<WriteStatus> STATUSES =
      List.of(
          WriteStatus.CHANGED,
          WriteStatus.CHANGED,
          WriteStatus.UNCHANGED,
          WriteStatus.SUPERSEDED,
          WriteStatus.KEY_REUSED,
          WriteStatus.OVERFLOW);

  private final int[] codes;
  private int position;

  private WriteStatusCodes(int[] codes) {
    this.codes = codes;
  }

  static WriteStatusCodes read(MessageUnpacker in) throws IOException {
    int[] codes = new int[in.unpackArrayHeader()];
    for (int i = 0; i < codes.length; i++) {
      codes[i] = in.unpackInt();
    }
    return new WriteStatusCodes(codes);
  }

  /** The statuses of the next target's changes, or none if the script skipped them. */
  Queue<WriteStatus> next(int count) {
    var statuses = new ArrayDeque<WriteStatus>(count);
    for (int i = position; i < position + count && codes[i] != SKIPPED; i++) {
      statuses.add(statusAt(i));
    }
    position += count;
    return statuses;
  }

  /** The changes that their callers were told had succeeded. */
  List<Change> accepted(List<Change> changes) {
    var accepted = new ArrayList<Change>(changes.size());
    for (int i = 0; i < codes.length; i++) {
      if (codes[i] != SKIPPED && statusAt(i).accepted()) {
        accepted.add(changes.get(i));
      }
    }
    return accepted;
  }

  List<Change> laterTaps(List<Change> changes) {
    var taps = new ArrayList<Change>();
    for (int i = 0; i < codes.length; i++) {
      if (codes[i] > FIRST_TAP && changes.get(i) instanceof Change.ReactionChange tap) {
        taps.add(tap);
      }
    }
    return taps;
  }

  private WriteStatus statusAt(int index) {
    return STATUSES.get(codes[index] - FIRST_TAP);
  }
}
