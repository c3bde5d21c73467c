package io.tallygate.counters.cache;

import io.tallygate.model.Count;
import io.tallygate.model.RunningTargetState;
import io.tallygate.model.TargetAccess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.msgpack.core.MessagePacker;

/** Reads the header of a cached target. {@code lib/target.lua} explains each field. */
final class TargetHeader {
  private static final Field EPOCH = new Field(0, 7);
  private static final Field GENERATION = EPOCH.then(4);
  private static final Field LAST_ENTRY = GENERATION.then(5);
  private static final Field COVERAGE = LAST_ENTRY.then(1);
  private static final Field SYNCED_AT = COVERAGE.then(5);
  private static final Field SIZE = SYNCED_AT.then(2);
  private static final Field OVERLAY_UNTIL = SIZE.then(5);
  private static final Field STALE_MEMBERS = OVERLAY_UNTIL.then(1);
  private static final Field FILTER_SCALE = STALE_MEMBERS.then(1);
  private static final int COUNTS = FILTER_SCALE.end();
  private static final int ID_BYTES = 4;
  private static final int PAIR_BYTES = 11;

  private static final int PLACEHOLDER = 0;
  private static final int COMPLETE = 2;

  private final byte[] packed;

  private record Field(int start, int end) {
    Field then(int bytes) {
      return new Field(end, end + bytes);
    }
  }

  TargetHeader(byte[] packed) {
    this.packed = packed;
  }

  byte[] packed() {
    return packed;
  }

  /** Also false for bytes that are not a header at all. */
  boolean isLoadedIn(long epoch) {
    return packed.length >= COUNTS
        && (packed.length - COUNTS) % PAIR_BYTES == 0
        && read(EPOCH) == epoch
        && !isPlaceholder();
  }

  boolean isPlaceholder() {
    return read(COVERAGE) == PLACEHOLDER;
  }

  boolean isComplete() {
    return read(COVERAGE) == COMPLETE;
  }

  long epoch() {
    return read(EPOCH);
  }

  /** At least the number of records in the target's hash. */
  long size() {
    return read(SIZE);
  }

  long generation() {
    return read(GENERATION);
  }

  /** The fill lease. It identifies the target's generation, and no later epoch repeats it. */
  long lease() {
    return read(EPOCH) + generation();
  }

  /** Whether the cached members can be trusted, and include the changes from this entry on. */
  boolean hasReliableMembers(long firstEntry) {
    return hasAllPendingRecords() && firstEntry > read(SYNCED_AT);
  }

  /** Whether every member with a change that PostgreSQL lacks has a record in the hash itself. */
  boolean hasAllPendingRecords() {
    return read(OVERLAY_UNTIL) == 0 && read(STALE_MEMBERS) == 0;
  }

  /** The scale of the target's Bloom filter. It is negative during a build, and 0 for none. */
  int filterScale() {
    return packed[FILTER_SCALE.start];
  }

  /** A counter's count, or its revision if the id is negated. It is zero if absent. */
  long numberOf(int id) {
    for (int pair = COUNTS; pair < packed.length; pair += PAIR_BYTES) {
      if (idAt(pair) == id) {
        return numberAt(pair);
      }
    }
    return 0;
  }

  TargetAccess access() {
    return TargetAccess.of(numberOf(TargetAccess.COUNTER));
  }

  List<Count> counts() {
    var counts = new ArrayList<Count>();
    for (int pair = COUNTS; pair < packed.length; pair += PAIR_BYTES) {
      if (idAt(pair) > 0) {
        counts.add(new Count(idAt(pair), numberAt(pair), numberOf(-idAt(pair))));
      }
    }
    return counts;
  }

  /** A state with these counts and no users yet. */
  RunningTargetState state() {
    var state = new RunningTargetState();
    for (int pair = COUNTS; pair < packed.length; pair += PAIR_BYTES) {
      int id = idAt(pair);
      if (id > 0) {
        state.addToCount(id, numberAt(pair));
      }
    }
    return state;
  }

  static void writeCounts(MessagePacker out, List<Count> counts) throws IOException {
    out.packArrayHeader(3 * counts.size());
    for (Count count : counts) {
      out.packInt(count.counter()).packLong(count.value()).packLong(count.revision());
    }
  }

  private int idAt(int pair) {
    return (int) bigEndian(0, pair, pair + ID_BYTES);
  }

  private long numberAt(int pair) {
    int start = pair + ID_BYTES;
    return bigEndian(packed[start] < 0 ? -1 : 0, start, pair + PAIR_BYTES);
  }

  private long read(Field field) {
    return bigEndian(0, field.start, field.end);
  }

  private long bigEndian(long sign, int start, int end) {
    long number = sign;
    for (int at = start; at < end; at++) {
      number = (number << Byte.SIZE) | Byte.toUnsignedInt(packed[at]);
    }
    return number;
  }
}
