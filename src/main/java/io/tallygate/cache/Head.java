package io.tallygate.cache;

import io.tallygate.model.Count;
import io.tallygate.model.TargetState;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.msgpack.core.MessagePacker;

/** The head of a cached target. {@code lua/lib/target.lua} has the layout. */
final class Head {
  private static final VarHandle NUMBERS =
      MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.LITTLE_ENDIAN);

  private static final int EPOCH = 0;
  private static final int COVERAGE = 1;
  private static final int GENERATION = 2;
  private static final int SINCE = 3;
  private static final int DOUBTFUL_UNTIL = 6;
  private static final int SUSPECT = 7;
  private static final int COUNTS = 9;
  private static final int PER_COUNT = 4;

  private static final int STUB = 0;
  private static final int WHOLE = 2;

  private final byte[] packed;
  private final int size;

  Head(byte[] packed) {
    this.packed = packed;
    this.size = packed.length / Double.BYTES;
  }

  byte[] packed() {
    return packed;
  }

  /** False also for bytes that are no head. */
  boolean isLoadedIn(long epoch) {
    return size >= COUNTS
        && (size - COUNTS) % PER_COUNT == 0
        && number(EPOCH) == epoch
        && !isStub();
  }

  boolean isStub() {
    return number(COVERAGE) == STUB;
  }

  boolean isWhole() {
    return number(COVERAGE) == WHOLE;
  }

  long generation() {
    return number(GENERATION);
  }

  /** Whether its members are beyond doubt, given the first entry that is being stored for it. */
  boolean isSound(long firstEntry) {
    return number(DOUBTFUL_UNTIL) == 0 && number(SUSPECT) == 0 && firstEntry > number(SINCE);
  }

  List<Count> counts() {
    var counts = new ArrayList<Count>(size / PER_COUNT);
    for (int at = COUNTS; at < size; at += PER_COUNT) {
      counts.add(new Count((int) number(at), shown(at), number(at + 3)));
    }
    return counts;
  }

  /** Its counts, and no user yet. */
  TargetState state() {
    var state = new TargetState();
    for (int at = COUNTS; at < size; at += PER_COUNT) {
      state.move((int) number(at), shown(at));
    }
    return state;
  }

  static void writeCounts(MessagePacker out, List<Count> counts) throws IOException {
    out.packArrayHeader(3 * counts.size());
    for (Count count : counts) {
      out.packInt(count.counter()).packLong(count.value()).packLong(count.revision());
    }
  }

  private long shown(int count) {
    return number(count + 1) + number(count + 2);
  }

  private long number(int position) {
    return (long) (double) NUMBERS.get(packed, position * Double.BYTES);
  }
}
