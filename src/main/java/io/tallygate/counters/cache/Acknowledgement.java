package io.tallygate.counters.cache;

import static java.util.Objects.requireNonNull;

import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.model.Count;
import io.tallygate.model.Target;
import io.tallygate.model.TargetSnapshot;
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
 * What the end of a round tells the cache about each target that the round concerns.
 *
 * <p>Most need only to be released: the counts that the round moved are those that PostgreSQL has
 * just reached. The others are settled, with all their counts read again.
 */
public final class Acknowledgement {
  /** About this many are settled in any case, which also checks the counts that did not move. */
  private static final int SAMPLE = 100;

  private static final int NOTHING_MORE = 0;
  private static final int DOUBT = 1;
  private static final int DROP = 2;

  private final DrainBatch batch;
  private final Map<Target, Line> lines = new HashMap<>();
  private final List<InvalidationOutbox.Invalidation> invalidations = new ArrayList<>();
  private boolean refused;

  static final class Line {
    private final Target target;
    private int action = NOTHING_MORE;
    private long firstEntry;
    private long lastEntry;
    private @Nullable TargetHeader header;
    private boolean differs;
    private List<Count> counts = List.of();

    private Line(Target target) {
      this.target = target;
    }

    Target target() {
      return target;
    }

    /** A shard's counts are shares, which the totals cannot confirm. */
    private boolean isRight() {
      return action == NOTHING_MORE
          && !differs
          && target.isUnsplit()
          && header != null
          && header.isSound(firstEntry);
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

  public Acknowledgement(DrainBatch batch) {
    this.batch = batch;
    for (StreamEntry entry : batch.entries()) {
      // Storing the entries of an earlier epoch leaves markers, which come a bounded number at a
      // time.
      if (entry.epoch() == batch.watermarks().epoch()) {
        entry.touches().forEach(touch -> note(entry, touch));
      }
    }
  }

  private void note(StreamEntry entry, StreamEntry.Touch touch) {
    Line line = lineOf(touch.target());
    line.firstEntry = line.firstEntry == 0 ? entry.number() : line.firstEntry;
    line.lastEntry = entry.number();
    line.header = touch.header();
  }

  /** Storing the round has brought a count to this total. */
  public void compare(Target target, int counter, long total) {
    Line line = lines.get(target);
    if (line != null && line.header != null && line.header.numberOf(counter) != total) {
      line.differs = true;
    }
  }

  /** PostgreSQL has something that the cache has not seen. */
  public void repair(InvalidationOutbox.Invalidation invalidation) {
    invalidations.add(invalidation);
    Line line = lineOf(invalidation.target());
    line.action = Math.max(line.action, invalidation.members() ? DOUBT : NOTHING_MORE);
    line.differs = true;
  }

  /**
   * The markers that are done with. A count that PostgreSQL decides is always put right at once.
   */
  List<InvalidationOutbox.Invalidation> repairedExcept(Set<Target> unfinished) {
    return invalidations.stream()
        .filter(
            invalidation -> !invalidation.members() || !unfinished.contains(invalidation.target()))
        .toList();
  }

  /** The cache has something that PostgreSQL refused. */
  public void drop(Target target) {
    lineOf(target).action = DROP;
    refused = true;
  }

  /** Takes out those that need only to be released. */
  List<Line> takeReleasable() {
    var releasable = new ArrayList<Line>();
    int size = lines.size();
    for (Iterator<Line> all = lines.values().iterator(); all.hasNext(); ) {
      Line line = all.next();
      if (line.isRight() && ThreadLocalRandom.current().nextInt(size) >= SAMPLE) {
        releasable.add(line);
        all.remove();
      }
    }
    return releasable;
  }

  /** The cache would not release it. */
  void putBack(Line line) {
    lines.put(line.target, line);
  }

  /** Those that are to be settled. */
  public List<Target> targets() {
    return List.copyOf(lines.keySet());
  }

  /** The facts must have been read after the round was stored, and after its markers were read. */
  public void setSnapshot(Target target, TargetSnapshot snapshot) {
    Line line = lineOf(target);
    line.counts = requireNonNull(snapshot.counts());
    line.action = snapshot.movedTo() == null ? line.action : DROP;
  }

  private Line lineOf(Target target) {
    return lines.computeIfAbsent(target, Line::new);
  }

  void writeRelease(MessagePacker out, List<Line> released) throws IOException {
    writeRound(out).packArrayHeader(released.size());
    for (Line line : released) {
      out.packLong(requireNonNull(line.header).generation());
    }
  }

  void write(MessagePacker out) throws IOException {
    writeRound(out).packBoolean(refused);
    int size = batch.entries().stream().mapToInt(StreamEntry::size).sum();
    out.packInt(size).packInt(size - batch.accepted());
    out.packArrayHeader(batch.entries().size());
    for (StreamEntry entry : batch.entries()) {
      out.packString(entry.id());
    }
    out.packArrayHeader(lines.size());
    for (Line line : lines.values()) {
      line.write(out);
    }
  }

  private MessagePacker writeRound(MessagePacker out) throws IOException {
    return out.packLong(batch.watermarks().epoch())
        .packLong(batch.number())
        .packLong(batch.storedAfter());
  }
}
