package io.tallygate.platform.redis;

import io.vertx.redis.client.impl.ZModem;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A share of the targets. All its keys carry one hash tag, so a script never leaves one slot.
 *
 * @param tag names the number of partitions too, so gateways that disagree on it share no key
 */
public record Partition(int index, String tag, int slot) {
  private static final int SLOTS = 16384;

  /** Partitions whose slots are evenly spaced, so that cluster nodes get equal shares. */
  public static List<Partition> all(int count) {
    return IntStream.range(0, count).mapToObj(index -> placed(index, count)).toList();
  }

  private static Partition placed(int index, int count) {
    for (int salt = 0; ; salt++) {
      String tag = index + "/" + count + "." + salt;
      int slot = ZModem.generate(tag);
      if (slot * count / SLOTS == index) {
        return new Partition(index, tag, slot);
      }
    }
  }

  public String key(String name) {
    return "tallygate:{" + tag + "}:" + name;
  }
}
