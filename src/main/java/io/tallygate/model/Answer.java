package io.tallygate.model;

/** What a request gets: the target as it stands, or the reason why not. */
public sealed interface Answer permits TargetView, Problem {}
