package io.tallygate.counters.cache;

import io.tallygate.model.Change;
import io.tallygate.model.Target;
import java.util.List;

/**
 * Everything that one batch wants of one target. It is answered whole, or not at all.
 *
 * @param users those whose reactions are to be shown; a tap's user is among them
 */
public record TargetOps(Target target, List<String> users, List<Change> changes, CacheFill fill) {}
