package io.tallygate.counters.cache;

import static java.util.Objects.requireNonNull;

import io.tallygate.counters.store.InvalidationOutbox.Invalidation;
import io.tallygate.model.Count;
import io.tallygate.model.Target;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.model.TargetState;
import io.tallygate.platform.MsgPack;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessagePacker;

/**
 * Collects what the cache must be told about each target once a drain batch is stored.
 *
 * <p>For most targets, the cached counts equal the totals that PostgreSQL has just reached, and
 * only the TTL has to be restored. The others are resynced: all their counts are read from
 * PostgreSQL, and {@code acknowledge.lua} corrects the cached ones.
 */
public final class DrainAcknowledgement {
  /** About this many are resynced anyway, which checks the counts that did not change too. */
  private static final int SAMPLE = 100;

  // What a resync does besides correcting counts. The highest action wins.
  private static final int NOTHING_MORE = 0;
  private static final int INVALIDATE_MEMBERS = 1;
  private static final int DROP = 2;

  private final DrainBatch batch;
  private final Map<Target, Item> items = new HashMap<>();
  private final List<Invalidation> invalidations = new ArrayList<>();
  private boolean refused;

  static final class Item {
    private final Target target;
    private int action = NOTHING_MORE;
    private long firstEntry;
    private long lastEntry;
    private @Nullable TargetHeader header;
    private boolean differs;
    private List<Count> counts = List.of();

    private Item(Target target) {
      this.target = target;
    }

    Target target() {
      return target;
    }

    /** A shard never qualifies: its counts are shares, which a total cannot confirm. */
    private boolean isInSync() {
      return action == NOTHING_MORE
          && !differs
          && target.isUnsplit()
          && header != null
          && header.hasReliableMembers(firstEntry);
    }

    private void write(MessagePacker out) throws IOException {
      out.packArrayHeader(5).packInt(action).packLong(firstEntry).packLong(lastEntry);
      if (header == null) {
        out.packBoolean(false);
      } else {
        MsgPack.packBytes(out, header.packed());
      }
      TargetHeader.writeCounts(out, counts);
    }
  }

  public DrainAcknowledgement(DrainBatch batch) {
    this.batch = batch;
    for (StreamEntry entry : batch.entries()) {
      // Entries of an earlier epoch are left out. Storing them adds invalidations, which reach
      // the cache in bounded numbers.
      if (entry.epoch() == batch.watermarks().epoch()) {
        entry.touches().forEach(touch -> add(entry, touch));
      }
    }
  }

  private void add(StreamEntry entry, StreamEntry.Touch touch) {
    Item item = itemOf(touch.target());
    item.firstEntry = item.firstEntry == 0 ? entry.number() : item.firstEntry;
    item.lastEntry = entry.number();
    item.header = touch.header();
  }

  /** Compares a cached count with the total that storing the batch has brought it to. */
  public void compare(Target target, int counter, long total) {
    Item item = items.get(target);
    if (item != null && item.header != null && item.header.numberOf(counter) != total) {
      item.differs = true;
    }
  }

  /** Adds a target that changed in PostgreSQL without the cache seeing it. */
  public void invalidate(Invalidation invalidation) {
    invalidations.add(invalidation);
    Item item = itemOf(invalidation.target());
    item.action = Math.max(item.action, invalidation.members() ? INVALIDATE_MEMBERS : NOTHING_MORE);
    item.differs = true;
  }

  /** The invalidations that can be deleted. One for counts alone is always applied at once. */
  List<Invalidation> appliedExcept(Set<Target> unfinished) {
    return invalidations.stream()
        .filter(each -> !each.members() || !unfinished.contains(each.target()))
        .toList();
  }

  /**
   * Drops a target from the cache, because it shows a change that PostgreSQL refused or has yet to
   * store.
   */
  public void drop(Target target) {
    itemOf(target).action = DROP;
    refused = true;
  }

  /** Removes and returns the targets that need nothing but their TTL. */
  List<Item> takeInSync() {
    var inSync = new ArrayList<Item>();
    int size = items.size();
    for (Iterator<Item> all = items.values().iterator(); all.hasNext(); ) {
      Item item = all.next();
      if (item.isInSync() && ThreadLocalRandom.current().nextInt(size) >= SAMPLE) {
        inSync.add(item);
        all.remove();
      }
    }
    return inSync;
  }

  /** Takes back a target whose generation has changed, and which needs a resync after all. */
  void putBack(Item item) {
    items.put(item.target, item);
  }

  /** The targets to resync. */
  public List<Target> targets() {
    return List.copyOf(items.keySet());
  }

  /** The snapshot must be read after storing the batch and after reading the invalidations. */
  public void setSnapshot(Target target, TargetSnapshot snapshot) {
    Item item = itemOf(target);
    item.counts = requireNonNull(snapshot.counts());
    // A resync cannot tell that a count which PostgreSQL decides is gone, as a deleted target's
    // are.
    boolean isGone = snapshot.movedTo() != null || snapshot.access().state() == TargetState.DELETED;
    item.action = isGone ? DROP : item.action;
  }

  private Item itemOf(Target target) {
    return items.computeIfAbsent(target, Item::new);
  }

  void writeGenerations(MessagePacker out, List<Item> inSync) throws IOException {
    writeBatch(out).packArrayHeader(inSync.size());
    for (Item item : inSync) {
      out.packLong(requireNonNull(item.header).generation());
    }
  }

  void write(MessagePacker out) throws IOException {
    writeBatch(out).packBoolean(refused);
    int size = batch.entries().stream().mapToInt(StreamEntry::size).sum();
    out.packInt(size).packInt(size - batch.accepted());
    out.packArrayHeader(batch.entries().size());
    for (StreamEntry entry : batch.entries()) {
      out.packString(entry.id());
    }
    out.packArrayHeader(items.size());
    for (Item item : items.values()) {
      item.write(out);
    }
  }

  private MessagePacker writeBatch(MessagePacker out) throws IOException {
    return out.packLong(batch.watermarks().epoch())
        .packLong(batch.number())
        .packLong(batch.storedAfter());
  }
}
