package io.tallygate.api;

/** The checks that every public route makes: who is calling, about what, and how often. */
public record Gate(Callers callers, Requests requests, Writes writes) {}
