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
 * What {@code lua/counters/cache/lib/rules.lua} made of a batch. Stream entries hold the numbers,
 * which must stay.
 */
final class WriteStatusCodes {
  private static final int SKIPPED = 0;
  private static final int FIRST_TAP = 1;

  /** By number, from {@link #FIRST_TAP} on. */
  private static final List<WriteStatus> MEANINGS =
      List.of(
          WriteStatus.CHANGED,
          WriteStatus.CHANGED,
          WriteStatus.UNCHANGED,
          WriteStatus.SUPERSEDED,
          WriteStatus.KEY_REUSED,
          WriteStatus.OVERFLOW);

  private final int[] numbers;

  private WriteStatusCodes(int[] numbers) {
    this.numbers = numbers;
  }

  static WriteStatusCodes read(MessageUnpacker in) throws IOException {
    int[] numbers = new int[in.unpackArrayHeader()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = in.unpackInt();
    }
    return new WriteStatusCodes(numbers);
  }

  /** The verdicts on one visit's changes, which are skipped together or not at all. */
  Queue<WriteStatus> of(int first, int count) {
    var statuses = new ArrayDeque<WriteStatus>(count);
    for (int i = first; i < first + count && numbers[i] != SKIPPED; i++) {
      statuses.add(meaning(i));
    }
    return statuses;
  }

  /** The changes that their callers were told had succeeded. */
  List<Change> accepted(List<Change> changes) {
    var accepted = new ArrayList<Change>(changes.size());
    for (int i = 0; i < numbers.length; i++) {
      if (numbers[i] != SKIPPED && meaning(i).accepted()) {
        accepted.add(changes.get(i));
      }
    }
    return accepted;
  }

  List<Change> laterTaps(List<Change> changes) {
    var taps = new ArrayList<Change>();
    for (int i = 0; i < numbers.length; i++) {
      if (numbers[i] > FIRST_TAP && changes.get(i) instanceof Change.ReactionChange tap) {
        taps.add(tap);
      }
    }
    return taps;
  }

  private WriteStatus meaning(int position) {
    return MEANINGS.get(numbers[position] - FIRST_TAP);
  }
}
