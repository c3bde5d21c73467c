package io.tallygate.cache;

import static java.util.Objects.requireNonNull;

import io.tallygate.model.Change;
import io.tallygate.model.Change.Addition;
import io.tallygate.model.Change.Tap;
import io.tallygate.model.Count;
import io.tallygate.model.Facts;
import io.tallygate.model.Identity;
import io.tallygate.model.Question.Scope;
import io.tallygate.model.TargetState;
import io.tallygate.model.Verdict;
import io.tallygate.support.Packing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/** One visit on its way to {@code apply.lua} and back. It numbers the members: users, then keys. */
final class PackedVisit {
  private final Visit visit;
  private final Map<String, Integer> users = new LinkedHashMap<>();
  private final Map<Identity.Key, Integer> keys = new LinkedHashMap<>();

  PackedVisit(Visit visit) {
    this.visit = visit;
    for (String user : visit.users()) {
      users.putIfAbsent(user, users.size() + 1);
    }
    for (Change change : visit.changes()) {
      if (change instanceof Addition addition && addition.identity() instanceof Identity.Key key) {
        keys.putIfAbsent(key, members() + 1);
      }
    }
  }

  int changes() {
    return visit.changes().size();
  }

  private int members() {
    return users.size() + keys.size();
  }

  void write(MessagePacker out) throws IOException {
    out.packArrayHeader(3 + 3 * members() + 4 * visit.changes().size()).packInt(members());
    writeEvidence(out);
    out.packString("");
    var fields = new ArrayList<>(users.keySet());
    keys.keySet().forEach(key -> fields.add(Records.field(key)));
    for (String field : fields) {
      out.packString(field);
    }
    for (String field : fields) {
      long hash = Sieve.hash(field);
      out.packInt(Sieve.place(hash)).packInt(Sieve.mask(hash));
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
    out.packArrayHeader(4).packLong(obtained.generation());
    if (counts == null) {
      out.packBoolean(false);
    } else {
      Head.writeCounts(out, counts);
    }
    Records.write(out.packBoolean(facts.whole()), facts.members());
  }

  private void writeChange(MessagePacker out, Change change) throws IOException {
    if (change instanceof Tap tap) {
      out.packInt(requireNonNull(users.get(tap.user()))).packInt(tap.group());
      out.packInt(tap.reaction().choice()).packLong(tap.at());
    } else if (change instanceof Addition addition) {
      int member =
          addition.identity() instanceof Identity.Key key ? requireNonNull(keys.get(key)) : 0;
      out.packInt(member).packInt(0).packInt(addition.counter()).packLong(addition.delta());
    }
  }

  /** Reads this visit's part of the reply. */
  Finding read(MessageUnpacker in, List<Verdict> verdicts) throws IOException {
    int records = in.unpackArrayHeader() - 1;
    var head = new Head(Packing.unpackBytes(in));
    TargetState state = head.state();
    if (records > 0) {
      readRecords(in, state);
    }
    if (in.getNextFormat() != MessageFormat.BOOLEAN) {
      return new Finding.Answered(state, verdicts, true, readUsersInDoubt(in));
    }
    Scope scope = head.isStub() ? Scope.EVERYTHING : Scope.NAMED_MEMBERS;
    return in.unpackBoolean()
        ? new Finding.Answered(state, verdicts, false, Set.of())
        : new Finding.Missing(visit.target(), scope, head.generation());
  }

  private void readRecords(MessageUnpacker in, TargetState state) throws IOException {
    for (String user : users.keySet()) {
      if (in.getNextFormat() == MessageFormat.BOOLEAN) {
        in.unpackBoolean();
      } else {
        state.setReactions(user, Records.reactions(Packing.unpackBytes(in)));
      }
    }
    in.skipValue(keys.size());
  }

  private Set<String> readUsersInDoubt(MessageUnpacker in) throws IOException {
    var inDoubt = new HashSet<String>();
    in.unpackArrayHeader();
    for (String user : users.keySet()) {
      if (in.unpackBoolean()) {
        inDoubt.add(user);
      }
    }
    in.skipValue(keys.size());
    return inDoubt;
  }
}
