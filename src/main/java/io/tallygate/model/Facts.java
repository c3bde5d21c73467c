package io.tallygate.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL holds about one target, as far as it was asked.
 *
 * @param counts null unless they were asked for
 * @param whole whether the members are all that the target has; otherwise they are all of those
 *     that were asked for
 */
public record Facts(@Nullable List<Count> counts, Members members, boolean whole) {}
