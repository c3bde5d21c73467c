package io.tallygate.model;

/**
 * A stored count, as callers see it.
 *
 * @param revision rises with each change of a count that PostgreSQL decides; 0 for the others
 */
public record Count(int counter, long value, long revision) {}
