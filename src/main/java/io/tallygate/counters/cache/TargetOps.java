package io.tallygate.counters.cache;

import io.tallygate.model.Actor;
import io.tallygate.model.Change;
import io.tallygate.model.Target;
import java.util.List;

/**
 * The reads and writes of one target in one script call. They hit or miss together.
 *
 * @param users the users whose reactions are wanted, which must include the user of every tap
 * @param actors one for each change
 */
public record TargetOps(
    Target target, List<String> users, List<Change> changes, List<Actor> actors, CacheFill fill) {}
