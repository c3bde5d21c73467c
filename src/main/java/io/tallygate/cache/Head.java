package io.tallygate.cache;

import io.tallygate.model.Count;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/** What Java needs from the head of a cached target. {@code lua/lib/target.lua} has the layout. */
record Head(long generation, Coverage coverage, List<Count> counts) {
  private static final int FIXED_FIELDS = 8;
  private static final int FIELDS_PER_COUNT = 4;
  private static final List<Coverage> COVERAGES = List.of(Coverage.values());

  /** In the order of their numbers in Lua. */
  enum Coverage {
    STUB,
    PARTIAL,
    WHOLE
  }

  static Head read(MessageUnpacker in) throws IOException {
    int counters = (in.unpackArrayHeader() - FIXED_FIELDS) / FIELDS_PER_COUNT;
    in.skipValue();
    long generation = in.unpackLong();
    Coverage coverage = COVERAGES.get(in.unpackInt());
    in.skipValue(FIXED_FIELDS - 3);
    var counts = new ArrayList<Count>(counters);
    for (int i = 0; i < counters; i++) {
      int counter = in.unpackInt();
      long value = in.unpackLong();
      in.skipValue();
      counts.add(new Count(counter, value + in.unpackLong()));
    }
    return new Head(generation, coverage, counts);
  }

  static void writeCounts(MessagePacker out, List<Count> counts) throws IOException {
    out.packArrayHeader(2 * counts.size());
    for (Count count : counts) {
      out.packInt(count.counter()).packLong(count.value());
    }
  }
}
