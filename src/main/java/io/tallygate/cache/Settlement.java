package io.tallygate.cache;

import static java.util.Objects.requireNonNull;

import io.tallygate.model.Count;
import io.tallygate.model.Facts;
import io.tallygate.model.Target;
import io.tallygate.store.Repairs;
import io.tallygate.support.Packing;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;

/** What the end of a round tells the cache about each target that the round concerns. */
public final class Settlement {
  private static final int NOTHING_MORE = 0;
  private static final int DOUBT = 1;
  private static final int DROP = 2;

  private final Round round;
  private final Map<Target, Line> lines = new LinkedHashMap<>();
  private boolean refused;

  private static final class Line {
    int action = NOTHING_MORE;
    long firstEntry;
    long lastEntry;
    @Nullable Head head;
    List<Count> counts = List.of();

    /** If so, and if it has not changed since, the target needs only its TTL back. */
    boolean isRight() {
      return action == NOTHING_MORE
          && head != null
          && head.isSound(firstEntry)
          && Count.agree(head.counts(), counts);
    }

    void write(MessagePacker out) throws IOException {
      out.packInt(action).packLong(firstEntry).packLong(lastEntry);
      Head.writeCounts(out, counts);
    }
  }

  public Settlement(Round round) {
    this.round = round;
    for (Entry entry : round.entries()) {
      entry.heads().forEach((target, head) -> note(entry, target, head));
    }
  }

  private void note(Entry entry, Target target, byte[] head) {
    Line line = lineOf(target);
    if (entry.epoch() == round.mark().epoch()) {
      line.firstEntry = line.firstEntry == 0 ? entry.number() : line.firstEntry;
      line.lastEntry = entry.number();
      line.head = new Head(head);
    }
  }

  /** PostgreSQL has something that the cache has not seen. */
  public void repair(Repairs.Marker marker) {
    Line line = lineOf(marker.target());
    line.action = Math.max(line.action, marker.members() ? DOUBT : NOTHING_MORE);
  }

  /** The cache has something that PostgreSQL refused. */
  public void drop(Target target) {
    lineOf(target).action = DROP;
    refused = true;
  }

  public List<Target> targets() {
    return List.copyOf(lines.keySet());
  }

  /** The facts must have been read after the round was stored, and after its markers were read. */
  public void setFacts(Target target, Facts facts) {
    Line line = lineOf(target);
    line.counts = requireNonNull(facts.counts());
    line.action = facts.elsewhere() == null ? line.action : DROP;
  }

  private Line lineOf(Target target) {
    return lines.computeIfAbsent(target, absent -> new Line());
  }

  void write(MessagePacker out) throws IOException {
    out.packLong(round.mark().epoch()).packLong(round.number()).packLong(round.storedAfter());
    out.packBoolean(refused).packInt(round.entries().stream().mapToInt(Entry::size).sum());
    out.packArrayHeader(round.entries().size());
    for (Entry entry : round.entries()) {
      out.packString(entry.id());
    }
    out.packArrayHeader(3 * lines.size());
    try (MessageBufferPacker details = MessagePack.newDefaultBufferPacker()) {
      for (Line line : lines.values()) {
        if (line.head == null) {
          out.packBoolean(false);
        } else {
          Packing.packBytes(out, line.head.packed());
        }
        details.clear();
        line.write(details);
        Packing.packBytes(out.packBoolean(line.isRight()), details.toByteArray());
      }
    }
  }
}
