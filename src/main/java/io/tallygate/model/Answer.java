package io.tallygate.model;

/** The answer to a request: a view of its target, or the problem that prevented one. */
public sealed interface Answer permits TargetView, Problem {}
