package io.tallygate.features.exact;

import io.tallygate.counters.groupcommit.GroupCommit;
import java.util.List;

/** What one transaction on exact counters decides: commands to single counters, and carts. */
sealed interface ExactWrite extends GroupCommit.Write permits ExactCommand, CartCommand {
  /** A command for each counter that it concerns. */
  List<ExactCommand> commands();
}
