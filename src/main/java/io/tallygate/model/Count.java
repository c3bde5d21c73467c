package io.tallygate.model;

/** A stored count. */
public record Count(int counter, long value) {}
