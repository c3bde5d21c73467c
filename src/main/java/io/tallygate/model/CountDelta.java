package io.tallygate.model;

/**
 * How much a stored change added to one count.
 *
 * @param user the acting user, or empty
 * @param at when the change happened, in microseconds since 1970
 */
public record CountDelta(Target target, int counter, String user, long delta, long at) {}
