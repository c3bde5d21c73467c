package io.tallygate.cache;

import io.tallygate.redis.Partition;
import io.tallygate.redis.Script;
import io.tallygate.support.Packing;
import io.vertx.redis.client.Response;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.msgpack.core.MessageUnpacker;

/**
 * How far a partition has got. Entries are numbered from 1 in each epoch.
 *
 * @param epoch 0 if Redis may have lost data, and no new epoch is open yet
 * @param last the epoch's last entry
 * @param stored PostgreSQL has every entry up to this one
 * @param refused no entry after this one held a change that became a dead letter
 * @param backlog the number of accepted changes in the stream
 * @param inheritsBacklog whether some of those are from an earlier epoch, so that the cache lacks
 *     them
 */
public record Mark(
    long epoch, long last, long stored, long refused, long backlog, boolean inheritsBacklog) {

  static final Mark UNTRUSTED = new Mark(0, 0, 0, 0, 0, false);
  static final Script SCRIPT = Script.load("mark");

  /** Whether everything that the stream held at an earlier mark is in PostgreSQL by this one. */
  public boolean hasStoredAllOf(Mark earlier) {
    return trusted()
        && (backlog == 0 || (epoch == earlier.epoch && earlier.last > 0 && stored >= earlier.last));
  }

  /** The same for each partition. */
  public static boolean haveStoredAllOf(List<Mark> now, List<Mark> earlier) {
    return IntStream.range(0, now.size()).allMatch(i -> now.get(i).hasStoredAllOf(earlier.get(i)));
  }

  public boolean trusted() {
    return epoch != 0;
  }

  static Script.Call ask(Partition partition) {
    return SCRIPT.with(Keys.of(partition));
  }

  static Mark of(Response packed) {
    return Packing.unpack(packed.toBytes(), Mark::read);
  }

  static Mark read(MessageUnpacker in) throws IOException {
    in.unpackArrayHeader();
    return new Mark(
        in.unpackLong(),
        in.unpackLong(),
        in.unpackLong(),
        in.unpackLong(),
        in.unpackLong(),
        in.unpackBoolean());
  }
}
