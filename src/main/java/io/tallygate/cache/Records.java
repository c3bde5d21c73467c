package io.tallygate.cache;

import io.tallygate.model.Identity;
import io.tallygate.model.Members;
import io.tallygate.model.Reaction;
import io.tallygate.support.Packing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.msgpack.core.MessagePacker;

/**
 * The fields and records of a cached target's members. {@code lua/lib/target.lua} has the layout.
 */
final class Records {
  private Records() {}

  /** A user's field is their id. No id has a control character, so this is no user's. */
  static String field(Identity.Key key) {
    return key.counter() + "\n" + key.user() + "\n" + key.text();
  }

  /** Writes a map from field to record. */
  static void write(MessagePacker out, Members members) throws IOException {
    out.packMapHeader(members.size());
    for (var user : members.users().entrySet()) {
      Packing.packBytes(out.packString(user.getKey()), pack(user.getValue()));
    }
    for (var key : members.keys().entrySet()) {
      byte[] delta = Packing.pack(record -> record.packLong(key.getValue()));
      Packing.packBytes(out.packString(field(key.getKey())), delta);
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

  /** Reads a user's record. */
  static List<Reaction> reactions(byte[] record) {
    return record.length == 0
        ? List.of()
        : Packing.unpack(
            record,
            in -> {
              var reactions = new ArrayList<Reaction>(1);
              while (in.hasNext()) {
                reactions.add(new Reaction(in.unpackInt(), in.unpackInt(), in.unpackLong()));
              }
              return reactions;
            });
  }
}
