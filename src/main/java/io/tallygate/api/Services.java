package io.tallygate.api;

import io.tallygate.counting.Counting;
import io.tallygate.http.Routes;
import io.tallygate.limits.Limiter;
import io.tallygate.lists.ReactionLists;
import io.tallygate.tokens.Tokens;
import java.util.function.BiConsumer;

/**
 * What stands behind one event loop's routes. Each part but the tokens belongs to that loop.
 *
 * @param moreRoutes adds the routes of other packages
 */
public record Services(
    Counting counting,
    Limiter limiter,
    ReactionLists lists,
    Tokens tokens,
    BiConsumer<Routes, Gate> moreRoutes) {}
