package io.tallygate.api;

import io.tallygate.api.auth.TokenCache;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.Counting;
import io.tallygate.platform.http.Routes;
import java.util.function.BiConsumer;

/**
 * What stands behind one event loop's routes. Each part but the tokens belongs to that loop.
 *
 * @param moreRoutes adds the routes of other packages
 */
public record Services(
    Counting counting,
    RateLimiter limiter,
    ReactionLists lists,
    TokenCache tokens,
    BiConsumer<Routes, Gate> moreRoutes) {}
