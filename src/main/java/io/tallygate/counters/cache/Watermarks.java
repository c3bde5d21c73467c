package io.tallygate.counters.cache;

import io.tallygate.platform.MsgPack;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.vertx.redis.client.Response;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.msgpack.core.MessageUnpacker;

/**
 * How far a partition's stream has been written and stored. Each epoch numbers its entries from 1.
 *
 * @param epoch 0 (invalid) if Redis may have lost data, and no new epoch is open yet
 * @param last the epoch's last entry
 * @param stored PostgreSQL has every entry up to this one
 * @param refused no entry after this one held a change that became a dead letter
 * @param backlog the number of accepted changes in the stream
 * @param inheritsBacklog whether some of those are from an earlier epoch, so the cache lacks them
 */
public record Watermarks(
    long epoch, long last, long stored, long refused, long backlog, boolean inheritsBacklog) {

  public static final Watermarks INVALID = new Watermarks(0, 0, 0, 0, 0, false);
  private static final LuaScript SCRIPT = LuaScript.load("counters/cache/read_watermarks");

  /** Whether PostgreSQL has everything that was in the stream at the earlier watermarks. */
  public boolean hasStoredAllOf(Watermarks earlier) {
    return isValid()
        && (backlog == 0 || (epoch == earlier.epoch && earlier.last > 0 && stored >= earlier.last));
  }

  /** Whether {@link #hasStoredAllOf} holds for every partition. */
  public static boolean haveStoredAllOf(List<Watermarks> now, List<Watermarks> earlier) {
    return now.size() == earlier.size()
        && IntStream.range(0, now.size()).allMatch(i -> now.get(i).hasStoredAllOf(earlier.get(i)));
  }

  public boolean isValid() {
    return epoch != 0;
  }

  static LuaScript.Call call(Partition partition) {
    return SCRIPT.with(RedisKeys.of(partition));
  }

  static Watermarks of(Response packed) {
    return of(packed.toBytes());
  }

  static Watermarks of(byte[] packed) {
    return MsgPack.unpack(packed, Watermarks::read);
  }

  static Watermarks read(MessageUnpacker in) throws IOException {
    in.unpackArrayHeader();
    return new Watermarks(
        in.unpackLong(),
        in.unpackLong(),
        in.unpackLong(),
        in.unpackLong(),
        in.unpackLong(),
        in.unpackBoolean());
  }
}
