package io.tallygate.counters.cache;

import com.google.common.base.Splitter;
import io.tallygate.counters.store.ChangeCodec;
import io.tallygate.model.Change;
import io.tallygate.model.Target;
import io.tallygate.platform.MsgPack;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.List;

/**
 * One entry of a stream: the accepted changes of one batch.
 *
 * @param size the changes that it holds, with those that were not accepted
 * @param sentAt when its gateway sent it, in microseconds since 1970; 0 if the entry does not say
 * @param laterTaps the taps among the changes whose user may have tapped the target before
 */
public record StreamEntry(
    long epoch,
    long number,
    int size,
    long sentAt,
    List<Change> changes,
    List<Change> laterTaps,
    List<Touch> touches) {

  /** One target that the entry touched, with its head afterwards. */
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
    var verdicts = MsgPack.unpack(fields.get(5).toBytes(), WriteStatusCodes::read);
    var touches = readTouches(fields.get(7).toBytes(), changes);
    return new StreamEntry(
        epoch,
        number,
        changes.size(),
        fields.size() > 9 ? fields.get(9).toLong() : 0,
        verdicts.accepted(changes),
        verdicts.laterTaps(changes),
        touches);
  }

  private static List<Touch> readTouches(byte[] packed, List<Change> changes) {
    return MsgPack.unpack(
        packed,
        in -> {
          var touches = new ArrayList<Touch>();
          for (int pairs = in.unpackArrayHeader() / 2; pairs > 0; pairs--) {
            Target target = changes.get(in.unpackInt() - 1).target();
            touches.add(new Touch(target, new TargetHeader(MsgPack.unpackBytes(in))));
          }
          return touches;
        });
  }
}
