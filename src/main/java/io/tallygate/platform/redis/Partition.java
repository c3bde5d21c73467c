package io.tallygate.platform.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A share of the targets. All its keys have one hash tag, so a script never spans two slots.
 *
 * @param tag includes the number of partitions, so gateways that disagree on it share no key
 */
public record Partition(int index, int count, String tag, int slot) {
  private static final int SLOTS = 16384;

  /** Spreads the partitions evenly over the slots, so that cluster nodes get equal shares. */
  public static List<Partition> all(int count) {
    return IntStream.range(0, count).mapToObj(index -> placed(index, count)).toList();
  }

  private static Partition placed(int index, int count) {
    for (int salt = 0; ; salt++) {
      String tag = index + "/" + count + "." + salt;
      int slot = crc16(tag) % SLOTS;
      if (slot * count / SLOTS == index) {
        return new Partition(index, count, tag, slot);
      }
    }
  }

  /** Redis Cluster's hash, CRC-16/XMODEM. The Redis client has it only in a private package. */
  private static int crc16(String text) {
    int crc = 0;
    for (byte next : text.getBytes(UTF_8)) {
      crc ^= (next & 0xFF) << 8;
      for (int bit = 0; bit < 8; bit++) {
        crc = ((crc & 0x8000) == 0 ? crc << 1 : (crc << 1) ^ 0x1021) & 0xFFFF;
      }
    }
    return crc;
  }

  /** A pattern for SCAN that matches every key of that many partitions, and perhaps a few more. */
  public static String keyPattern(int count) {
    return "tallygate:{*/" + count + ".*";
  }

  public String key(String name) {
    return "tallygate:{" + tag + "}:" + name;
  }
}
