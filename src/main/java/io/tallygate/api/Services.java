package io.tallygate.api;

import io.tallygate.counting.Counting;
import io.tallygate.limits.Limiter;
import io.tallygate.lists.ReactionLists;
import io.tallygate.tokens.Tokens;

/** What stands behind one event loop's routes. Each part but the tokens belongs to that loop. */
public record Services(Counting counting, Limiter limiter, ReactionLists lists, Tokens tokens) {}
