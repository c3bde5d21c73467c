package io.tallygate.counters.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tallygate.model.Actor;
import io.tallygate.model.BloomHash;
import io.tallygate.model.Change;
import io.tallygate.model.Change.Increment;
import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Count;
import io.tallygate.model.IncrementId.IdempotencyKey;
import io.tallygate.model.Reaction;
import io.tallygate.model.RunningTargetState;
import io.tallygate.model.SnapshotQuery.Scope;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.platform.MsgPack;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/** Encodes a target's operations for {@code apply.lua}, and decodes its part of the reply. */
final class TargetOpsCodec {
  private final TargetOps ops;

  /** Changes refer to members by number. Users come first, from 1, and then keys. */
  private final Map<String, Integer> numbers;

  private final List<String> fields;
  private final int users;

  TargetOpsCodec(TargetOps ops) {
    this.ops = ops;
    this.numbers = Maps.newHashMapWithExpectedSize(ops.users().size());
    this.fields = new ArrayList<>(ops.users().size());
    for (String user : ops.users()) {
      number(user);
    }
    this.users = fields.size();
    for (Change change : ops.changes()) {
      if (change instanceof Increment increment && increment.id() instanceof IdempotencyKey key) {
        number(key.member());
      }
    }
  }

  private void number(String field) {
    if (numbers.putIfAbsent(field, fields.size() + 1) == null) {
      fields.add(field);
    }
  }

  int changes() {
    return ops.changes().size();
  }

  int members() {
    return fields.size();
  }

  /** The number of values that {@link #write} writes. */
  int values() {
    return 3 + members() + 4 * changes();
  }

  void write(MessagePacker out, ByteBuffer bloomHashes) throws IOException {
    writeFill(out.packInt(members()).packInt(changes()));

    for (String field : fields) {
      out.packString(field);
      bloomHashes.putLong(BloomHash.of(field));
    }
    for (int i = 0; i < changes(); i++) {
      Actor actor = ops.actors().get(i);
      out.packLong(actor.mayBeOwner() ? actor.user() : -actor.user());
      writeChange(out, ops.changes().get(i));
    }
  }

  private void writeFill(MessagePacker out) throws IOException {
    if (!(ops.fill() instanceof CacheFill.Loaded loaded)) {
      out.packBoolean(ops.fill().equals(CacheFill.UNAVAILABLE));
      return;
    }
    TargetSnapshot snapshot = loaded.snapshot();
    List<Count> counts = snapshot.counts();
    out.packMapHeader(counts == null ? 3 : 4).packString("lease").packLong(loaded.lease());
    out.packString("complete").packBoolean(snapshot.complete());
    MemberRecords.write(out.packString("records"), snapshot.members());
    if (counts != null) {
      TargetHeader.writeCounts(out.packString("counts"), counts);
    }
  }

  private void writeChange(MessagePacker out, Change change) throws IOException {
    if (change instanceof ReactionChange tap) {
      Reaction reaction = tap.reaction();
      out.packInt(requireNonNull(numbers.get(tap.user()))).packInt(reaction.choice());
      MsgPack.packBytes(out, MemberRecords.of(List.of(reaction)));
    } else if (change instanceof Increment increment) {
      int member =
          increment.id() instanceof IdempotencyKey key
              ? requireNonNull(numbers.get(key.member()))
              : 0;
      out.packInt(member).packInt(increment.counter()).packLong(increment.delta());
    }
  }

  CacheHitOrMiss read(MessageUnpacker in, Queue<ChangeStatus> statuses) throws IOException {
    var header = new TargetHeader(MsgPack.unpackBytes(in));
    boolean degraded = in.getNextFormat() != MessageFormat.BOOLEAN;
    if (!degraded && !in.unpackBoolean()) {
      Scope scope = header.isPlaceholder() ? Scope.ALL_IF_SMALL : Scope.NAMED_MEMBERS;
      return new CacheHitOrMiss.Miss(ops.target(), scope, header.lease());
    }
    Set<String> unknown = degraded ? readUnknownUsers(in) : Set.of();
    return new CacheHitOrMiss.Hit(readRecords(in, header.state()), statuses, degraded, unknown);
  }

  private RunningTargetState readRecords(MessageUnpacker in, RunningTargetState state)
      throws IOException {
    for (int i = 0; i < fields.size(); i++) {
      if (i >= users || in.getNextFormat() == MessageFormat.BOOLEAN) {
        in.skipValue();
      } else {
        state.setReactions(fields.get(i), MemberRecords.reactions(MsgPack.unpackBytes(in)));
      }
    }
    return state;
  }

  private Set<String> readUnknownUsers(MessageUnpacker in) throws IOException {
    var unknown = new HashSet<String>();
    in.unpackArrayHeader();
    for (int i = 0; i < fields.size(); i++) {
      if (in.unpackBoolean() && i < users) {
        unknown.add(fields.get(i));
      }
    }
    return unknown;
  }
}
