package io.tallygate.counters.cache;

import com.google.common.primitives.Longs;
import io.tallygate.model.Reaction;
import io.tallygate.model.ReactionsAndKeys;
import io.tallygate.platform.MsgPack;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.msgpack.core.MessagePacker;

/** Encodes the records of a cached target's members, in the layout of {@code lib/rules.lua}. */
final class MemberRecords {
  private static final int REACTION_BYTES = 16;

  private MemberRecords() {}

  /** Writes a map from field to record. */
  static void write(MessagePacker out, ReactionsAndKeys members) throws IOException {
    out.packMapHeader(members.size());
    for (var user : members.users().entrySet()) {
      MsgPack.packBytes(out.packString(user.getKey()), of(user.getValue()));
    }
    for (var key : members.keys().entrySet()) {
      MsgPack.packBytes(out.packString(key.getKey().member()), Longs.toByteArray(key.getValue()));
    }
  }

  static byte[] of(List<Reaction> reactions) {
    var record = ByteBuffer.allocate(REACTION_BYTES * reactions.size());
    for (int i = 0; i < reactions.size(); i++) {
      Reaction each = reactions.get(i);
      record.putInt(each.group()).putInt(each.choice()).putLong(each.version());
    }
    return record.array();
  }

  static List<Reaction> reactions(byte[] record) {
    var reactions = new ArrayList<Reaction>(record.length / REACTION_BYTES);
    for (var in = ByteBuffer.wrap(record); in.hasRemaining(); ) {
      reactions.add(new Reaction(in.getInt(), in.getInt(), in.getLong()));
    }
    return reactions;
  }
}
