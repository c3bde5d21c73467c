package io.tallygate.counters;

import io.tallygate.model.Change;
import io.tallygate.model.Request;

/**
 * A write that has not been answered yet.
 *
 * @param request what the caller asked for, which shapes the answer
 * @param change what the stores are given
 */
public record PendingWrite(Request.Write request, Change change) {}
