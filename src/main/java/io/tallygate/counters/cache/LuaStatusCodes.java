package io.tallygate.counters.cache;

import io.tallygate.model.Change;
import io.tallygate.model.ChangeStatus;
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
final class LuaStatusCodes {
  private static final int SKIPPED = 0;
  private static final int FIRST_TAP = 1;

  /**
   * Indexed by code, starting at {@link #FIRST_TAP}. A change that its target's access refuses has
   * the code of a reused key, because the last release may drain the entry and knows no other.
   */
  private static final List<ChangeStatus> STATUSES =
      List.of(
          ChangeStatus.CHANGED,
          ChangeStatus.CHANGED,
          ChangeStatus.UNCHANGED,
          ChangeStatus.SUPERSEDED,
          ChangeStatus.KEY_REUSED,
          ChangeStatus.OVERFLOW);

  private final int[] codes;
  private int position;

  private LuaStatusCodes(int[] codes) {
    this.codes = codes;
  }

  static LuaStatusCodes read(MessageUnpacker in) throws IOException {
    int[] codes = new int[in.unpackArrayHeader()];
    for (int i = 0; i < codes.length; i++) {
      codes[i] = in.unpackInt();
    }
    return new LuaStatusCodes(codes);
  }

  /** The statuses of the next target's changes, or none if the script skipped them. */
  Queue<ChangeStatus> next(int count) {
    var statuses = new ArrayDeque<ChangeStatus>(count);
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

  private ChangeStatus statusAt(int index) {
    return STATUSES.get(codes[index] - FIRST_TAP);
  }
}
