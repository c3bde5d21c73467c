package io.tallygate.cache;

import com.google.common.base.Splitter;
import io.tallygate.model.Change;
import io.tallygate.model.Target;
import io.tallygate.store.ChangeFormat;
import io.tallygate.support.Packing;
import io.vertx.redis.client.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One entry of a stream: the accepted changes of one batch.
 *
 * @param size the changes that it holds, with those that were not accepted
 * @param laterTaps the taps among the changes whose user may have tapped the target before
 * @param heads each touched target's head after the entry, which only Lua looks into
 */
public record Entry(
    long epoch,
    long number,
    int size,
    List<Change> changes,
    List<Change> laterTaps,
    Map<Target, byte[]> heads) {

  String id() {
    return epoch + "-" + number;
  }

  /** An entry that was trimmed while it was pending has no fields, and gives no changes. */
  static Entry read(Response entry) {
    List<String> id = Splitter.on('-').splitToList(entry.get(0).toString());
    long epoch = Long.parseLong(id.get(0));
    long number = Long.parseLong(id.get(1));
    Response fields = entry.get(1);
    if (fields == null) {
      return new Entry(epoch, number, 0, List.of(), List.of(), Map.of());
    }
    List<Change> changes = ChangeFormat.decode(fields.get(3).toBytes());
    var verdicts = Packing.unpack(fields.get(5).toBytes(), Verdicts::read);
    var heads = readHeads(fields.get(7).toBytes(), changes);
    return new Entry(
        epoch,
        number,
        changes.size(),
        verdicts.accepted(changes),
        verdicts.laterTaps(changes),
        heads);
  }

  private static Map<Target, byte[]> readHeads(byte[] packed, List<Change> changes) {
    return Packing.unpack(
        packed,
        in -> {
          var heads = new HashMap<Target, byte[]>();
          for (int pairs = in.unpackArrayHeader() / 2; pairs > 0; pairs--) {
            heads.put(changes.get(in.unpackInt() - 1).target(), Packing.unpackBytes(in));
          }
          return heads;
        });
  }
}
