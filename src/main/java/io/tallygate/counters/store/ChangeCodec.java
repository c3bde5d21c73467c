package io.tallygate.counters.store;

import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change;
import io.tallygate.model.Change.Increment;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.IncrementId;
import io.tallygate.model.IncrementId.IdempotencyKey;
import io.tallygate.model.Target;
import io.tallygate.platform.MsgPack;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/**
 * Encodes changes for stream entries and dead letters. Every later release must read what this one
 * writes, so a new shape gets a new tag.
 *
 * <p>The bytes are a run of MessagePack values. A change is its tag, its target's type, its
 * target's id (nil: as in the change before), its counter, user and time, and then:
 *
 * <pre>
 * 1 reaction set      group
 * 2 reaction cleared  group
 * 3 keyed increment   delta, key
 * 4 other increment   delta, origin, number
 * </pre>
 *
 * <p>If a change came through a shard and its id is not nil, 5 and the shard precede its tag.
 */
public final class ChangeCodec {
  private static final int SET = 1;
  private static final int CLEARED = 2;
  private static final int KEYED = 3;
  private static final int NUMBERED = 4;
  private static final int SHARD = 5;

  private ChangeCodec() {}

  public static byte[] encode(List<Change> changes) {
    return MsgPack.pack(out -> writeAll(out, changes));
  }

  public static List<Change> decode(byte[] bytes) {
    return MsgPack.unpack(bytes, ChangeCodec::readAll);
  }

  private static void writeAll(MessagePacker out, List<Change> changes) throws IOException {
    Target previous = null;
    for (Change change : changes) {
      if (change instanceof ReactionChange tap) {
        writeStart(out, tap.on() ? SET : CLEARED, tap, previous);
        out.packInt(tap.group());
      } else if (change instanceof Increment increment) {
        if (increment.id() instanceof IdempotencyKey key) {
          writeStart(out, KEYED, increment, previous);
          out.packLong(increment.delta()).packString(key.text());
        } else if (increment.id() instanceof IncrementId.Serial serial) {
          writeStart(out, NUMBERED, increment, previous);
          out.packLong(increment.delta()).packLong(serial.origin()).packLong(serial.number());
        }
      }
      previous = change.target();
    }
  }

  private static void writeStart(
      MessagePacker out, int tag, Change change, @Nullable Target previous) throws IOException {
    boolean same = change.target().equals(previous);
    if (!same && !change.target().isUnsplit()) {
      out.packInt(SHARD).packLong(change.target().shard());
    }
    out.packInt(tag).packInt(change.target().type());
    if (same) {
      out.packNil();
    } else {
      out.packString(change.target().id());
    }
    out.packInt(change.counter()).packString(change.user()).packLong(change.at());
  }

  private static List<Change> readAll(MessageUnpacker in) throws IOException {
    var changes = new ArrayList<Change>();
    Target previous = null;
    while (in.hasNext()) {
      Change change = read(in, previous);
      changes.add(change);
      previous = change.target();
    }
    return changes;
  }

  private static Change read(MessageUnpacker in, @Nullable Target previous) throws IOException {
    int first = in.unpackInt();
    long shard = first == SHARD ? in.unpackLong() : Target.UNSPLIT;
    int tag = first == SHARD ? in.unpackInt() : first;
    int type = in.unpackInt();
    Target target =
        in.tryUnpackNil()
            ? requireNonNull(previous)
            : new Target(type, MsgPack.unpackText(in), shard);
    int counter = in.unpackInt();
    String user = MsgPack.unpackText(in);
    long at = in.unpackLong();
    return switch (tag) {
      case SET, CLEARED ->
          new ReactionChange(target, counter, in.unpackInt(), user, tag == SET, at);
      case KEYED, NUMBERED -> {
        long delta = in.unpackLong();
        IncrementId id =
            tag == KEYED
                ? new IdempotencyKey(counter, user, MsgPack.unpackText(in))
                : new IncrementId.Serial(in.unpackLong(), in.unpackLong());
        yield new Increment(target, counter, user, delta, id, at);
      }
      default -> throw new IOException("a change with tag " + tag + " needs a newer release");
    };
  }
}
