package io.tallygate.model;

/**
 * A stored change of one count.
 *
 * @param user the acting user, or empty
 * @param at in microseconds since 1970
 */
public record CountDelta(Target target, int counter, String user, long delta, long at) {}
