package io.tallygate.counters.cache;

import com.google.common.base.Splitter;
import io.tallygate.counters.store.ChangeCodec;
import io.tallygate.model.Change;
import io.tallygate.model.Target;
import io.tallygate.platform.MsgPack;
import io.vertx.redis.client.Response;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.msgpack.core.MessageUnpacker;

/**
 * One entry of a change stream, which one call of {@code apply.lua} appended.
 *
 * @param size how many changes it holds, including those that were not accepted
 * @param sentAt when its gateway sent it, in microseconds since 1970; 0 if the entry does not say
 * @param changes the accepted changes
 * @param laterTaps those of its taps whose user may have tapped the target before
 */
public record StreamEntry(
    long epoch,
    long number,
    int size,
    long sentAt,
    List<Change> changes,
    List<Change> laterTaps,
    List<Touch> touches) {

  /** A target that the entry changed, with its header just afterwards. */
  record Touch(Target target, TargetHeader header) {}

  String id() {
    return epoch + "-" + number;
  }

  /** An entry that was trimmed while it was pending has no fields, and gives no changes. */
  static StreamEntry read(Response entry) {
    List<String> id = Splitter.on('-').splitToList(entry.get(0).toString());
    long epoch = Long.parseLong(id.get(0));
    long number = Long.parseLong(id.get(1));
    Response fields = entry.get(1);
    if (fields == null) {
      return new StreamEntry(epoch, number, 0, 0, List.of(), List.of(), List.of());
    }
    List<Change> changes = ChangeCodec.decode(fields.get(3).toBytes());
    var statuses = MsgPack.unpack(fields.get(5).toBytes(), LuaStatusCodes::read);
    var touches = MsgPack.unpack(fields.get(7).toBytes(), in -> readTouches(in, changes));
    long sentAt = fields.size() > 9 ? fields.get(9).toLong() : 0;
    List<Change> accepted = statuses.accepted(changes);
    List<Change> laterTaps = statuses.laterTaps(changes);
    return new StreamEntry(epoch, number, changes.size(), sentAt, accepted, laterTaps, touches);
  }

  private static List<Touch> readTouches(MessageUnpacker in, List<Change> changes)
      throws IOException {
    var touches = new ArrayList<Touch>();
    for (int pairs = in.unpackArrayHeader() / 2; pairs > 0; pairs--) {
      Target target = changes.get(in.unpackInt() - 1).target();
      touches.add(new Touch(target, new TargetHeader(MsgPack.unpackBytes(in))));
    }
    return touches;
  }
}
