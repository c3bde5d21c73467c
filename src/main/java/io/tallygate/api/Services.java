package io.tallygate.api;

import io.tallygate.counting.Counting;
import io.tallygate.limits.Limiter;
import io.tallygate.lists.ReactionLists;

/** What stands behind one event loop's routes. Each part belongs to that loop. */
public record Services(Counting counting, Limiter limiter, ReactionLists lists) {}
