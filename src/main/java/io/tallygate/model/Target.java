package io.tallygate.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The thing that is counted, such as one post.
 *
 * @param type the {@link TargetType#id()}
 * @param shard names one shard of a split target. The cache treats each as a target of its own.
 */
public record Target(int type, String id, long shard) {
  /** The shard of a target that is not split. */
  public static final long UNSPLIT = 0;

  /** This many low bits of any other shard hold its partition. Stored data depends on it. */
  public static final int PARTITION_BITS = 10;

  public Target(int type, String id) {
    this(type, id, UNSPLIT);
  }

  public boolean isUnsplit() {
    return shard == UNSPLIT;
  }

  /** Written by hand for speed, because every request hashes its target several times. */
  @Override
  public int hashCode() {
    return 31 * (31 * id.hashCode() + type) + Long.hashCode(shard);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Target target
        && type == target.type
        && shard == target.shard
        && id.equals(target.id);
  }

  public Target withShard(long otherShard) {
    return new Target(type, id, otherShard);
  }

  /** A non-negative number that places the target in a partition. It must never change. */
  public int partitionHash() {
    return isUnsplit()
        ? Hashing.murmur3_32_fixed(type).hashString(id, UTF_8).asInt() >>> 1
        : (int) (shard % (1 << PARTITION_BITS));
  }

  public <T> T partitionAmong(List<T> partitions) {
    return partitions.get(partitions.size() == 1 ? 0 : partitionHash() % partitions.size());
  }
}
