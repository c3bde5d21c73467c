package io.tallygate.cache;

import io.tallygate.model.Identity;
import io.tallygate.model.Members;
import io.tallygate.model.Question;
import io.tallygate.model.Reaction;
import io.tallygate.support.Packing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/**
 * The fields and records of a cached target's members. {@code lua/lib/target.lua} has the layout.
 */
final class Records {
  private Records() {}

  /** A user's field is their id. No id has a control character, so this is no user's. */
  static String field(Identity.Key key) {
    return key.counter() + "\n" + key.user() + "\n" + key.text();
  }

  /** Writes a map from field to record. What was asked about and not found gets an empty one. */
  static void write(MessagePacker out, Question asked, Members found) throws IOException {
    var records = new HashMap<String, byte[]>();
    byte[] empty = {};
    asked.users().forEach(user -> records.put(user, empty));
    asked.keys().forEach(key -> records.put(field(key), empty));
    found.users().forEach((user, reactions) -> records.put(user, pack(reactions)));
    found
        .keys()
        .forEach((key, delta) -> records.put(field(key), Packing.pack(o -> o.packLong(delta))));
    out.packMapHeader(records.size());
    for (var record : records.entrySet()) {
      Packing.packBytes(out.packString(record.getKey()), record.getValue());
    }
  }

  private static byte[] pack(List<Reaction> reactions) {
    return Packing.pack(
        out -> {
          for (Reaction each : reactions) {
            out.packInt(each.group()).packInt(each.choice()).packLong(each.version());
          }
        });
  }

  /** Reads a user's record that is wrapped in a string, without copying it. */
  static List<Reaction> readReactions(MessageUnpacker in) throws IOException {
    int length = in.unpackRawStringHeader();
    long end = in.getTotalReadBytes() + length;
    var reactions = new ArrayList<Reaction>(1);
    while (in.getTotalReadBytes() < end) {
      reactions.add(new Reaction(in.unpackInt(), in.unpackInt(), in.unpackLong()));
    }
    return reactions;
  }
}
