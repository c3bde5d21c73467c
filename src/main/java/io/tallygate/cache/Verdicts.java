package io.tallygate.cache;

import io.tallygate.model.Change;
import io.tallygate.model.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.msgpack.core.MessageUnpacker;

/**
 * The verdicts of {@code lua/lib/rules.lua}. Stream entries hold their numbers, which must stay.
 */
final class Verdicts {
  private static final List<Optional<Verdict>> BY_NUMBER =
      List.of(
          Optional.empty(),
          Optional.of(Verdict.CHANGED),
          Optional.of(Verdict.UNCHANGED),
          Optional.of(Verdict.BEHIND),
          Optional.of(Verdict.KEY_REUSED),
          Optional.of(Verdict.OVERFLOW));

  private Verdicts() {}

  /** One for each change of a batch; empty for a change that was skipped. */
  static List<Optional<Verdict>> read(MessageUnpacker in) throws IOException {
    int count = in.unpackArrayHeader();
    var verdicts = new ArrayList<Optional<Verdict>>(count);
    for (int i = 0; i < count; i++) {
      verdicts.add(BY_NUMBER.get(in.unpackInt()));
    }
    return verdicts;
  }

  /** The changes that their callers were told had succeeded. */
  static List<Change> accepted(List<Change> changes, List<Optional<Verdict>> verdicts) {
    var accepted = new ArrayList<Change>(changes.size());
    for (int i = 0; i < changes.size(); i++) {
      if (verdicts.get(i).filter(Verdict::accepted).isPresent()) {
        accepted.add(changes.get(i));
      }
    }
    return accepted;
  }
}
