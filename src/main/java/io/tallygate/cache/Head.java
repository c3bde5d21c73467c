package io.tallygate.cache;

import io.tallygate.model.Count;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import org.msgpack.core.MessagePacker;

/** What Java needs from the head of a cached target. {@code lua/lib/target.lua} has the layout. */
record Head(boolean isStub, long generation, List<Count> counts) {
  private static final int COVERAGE = 1;
  private static final int GENERATION = 2;
  private static final int COUNTS = 9;
  private static final int NUMBERS_PER_COUNT = 4;

  static Head read(byte[] packed) {
    DoubleBuffer numbers = ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
    var counts = new ArrayList<Count>(packed.length / Double.BYTES / NUMBERS_PER_COUNT);
    for (int at = COUNTS; at < numbers.limit(); at += NUMBERS_PER_COUNT) {
      long valuePlusDrift = (long) numbers.get(at + 1) + (long) numbers.get(at + 2);
      counts.add(new Count((int) numbers.get(at), valuePlusDrift, (long) numbers.get(at + 3)));
    }
    return new Head(numbers.get(COVERAGE) == 0, (long) numbers.get(GENERATION), counts);
  }

  static void writeCounts(MessagePacker out, List<Count> counts) throws IOException {
    out.packArrayHeader(3 * counts.size());
    for (Count count : counts) {
      out.packInt(count.counter()).packLong(count.value()).packLong(count.revision());
    }
  }
}
