package io.tallygate.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tallygate.model.BloomHash;
import io.tallygate.model.Change;
import io.tallygate.model.Change.Addition;
import io.tallygate.model.Change.Tap;
import io.tallygate.model.Count;
import io.tallygate.model.Facts;
import io.tallygate.model.Identity;
import io.tallygate.model.Question.Scope;
import io.tallygate.model.Reaction;
import io.tallygate.model.TargetState;
import io.tallygate.model.Verdict;
import io.tallygate.support.Packing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/** One visit on its way to {@code apply.lua} and back. It numbers the members: users, then keys. */
final class PackedVisit {
  private final Visit visit;
  private final Map<String, Integer> numbers;
  private final List<String> fields;
  private final int users;

  PackedVisit(Visit visit) {
    this.visit = visit;
    this.numbers = Maps.newHashMapWithExpectedSize(visit.users().size());
    this.fields = new ArrayList<>(visit.users().size());
    for (String user : visit.users()) {
      number(user);
    }
    this.users = fields.size();
    for (Change change : visit.changes()) {
      if (change instanceof Addition addition && addition.identity() instanceof Identity.Key key) {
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
    return visit.changes().size();
  }

  int members() {
    return fields.size();
  }

  /** The number of values that {@link #write} writes. */
  int values() {
    return 3 + members() + 3 * changes();
  }

  void write(MessagePacker out, ByteBuffer prints) throws IOException {
    writeEvidence(out.packInt(members()).packInt(changes()));

    for (String field : fields) {
      out.packString(field);
      prints.putLong(BloomHash.of(field));
    }
    for (Change change : visit.changes()) {
      writeChange(out, change);
    }
  }

  private void writeEvidence(MessagePacker out) throws IOException {
    if (!(visit.evidence() instanceof Evidence.Obtained obtained)) {
      out.packBoolean(visit.evidence() instanceof Evidence.Unobtainable);
      return;
    }
    Facts facts = obtained.facts();
    List<Count> counts = facts.counts();
    out.packMapHeader(counts == null ? 3 : 4).packString("token").packLong(obtained.token());
    out.packString("whole").packBoolean(facts.whole());
    Records.write(out.packString("records"), facts.members());
    if (counts != null) {
      Head.writeCounts(out.packString("counts"), counts);
    }
  }

  private void writeChange(MessagePacker out, Change change) throws IOException {
    if (change instanceof Tap tap) {
      Reaction reaction = tap.reaction();
      out.packInt(requireNonNull(numbers.get(tap.user()))).packInt(reaction.choice());
      Packing.packBytes(out, Records.of(List.of(reaction)));
    } else if (change instanceof Addition addition) {
      int member =
          addition.identity() instanceof Identity.Key key
              ? requireNonNull(numbers.get(key.member()))
              : 0;
      out.packInt(member).packInt(addition.counter()).packLong(addition.delta());
    }
  }

  /** Reads this visit's part of the reply. */
  Finding read(MessageUnpacker in, List<Verdict> verdicts) throws IOException {
    var head = new Head(Packing.unpackBytes(in));
    boolean degraded = in.getNextFormat() != MessageFormat.BOOLEAN;
    if (!degraded && !in.unpackBoolean()) {
      Scope scope = head.isStub() ? Scope.EVERYTHING : Scope.NAMED_MEMBERS;
      return new Finding.Missing(visit.target(), scope, head.token());
    }
    Set<String> inDoubt = degraded ? readUsersInDoubt(in) : Set.of();
    return new Finding.Answered(readRecords(in, head.state()), verdicts, degraded, inDoubt);
  }

  private TargetState readRecords(MessageUnpacker in, TargetState state) throws IOException {
    for (int i = 0; i < fields.size(); i++) {
      if (i >= users || in.getNextFormat() == MessageFormat.BOOLEAN) {
        in.skipValue();
      } else {
        state.setReactions(fields.get(i), Records.reactions(Packing.unpackBytes(in)));
      }
    }
    return state;
  }

  private Set<String> readUsersInDoubt(MessageUnpacker in) throws IOException {
    var inDoubt = new HashSet<String>();
    in.unpackArrayHeader();
    for (int i = 0; i < fields.size(); i++) {
      if (in.unpackBoolean() && i < users) {
        inDoubt.add(fields.get(i));
      }
    }
    return inDoubt;
  }
}
