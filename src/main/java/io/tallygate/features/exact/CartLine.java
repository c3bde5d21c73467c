package io.tallygate.features.exact;

import io.tallygate.counters.groupcommit.CounterKey;

/** An amount of one exact counter. The names are those of its type and its counter. */
record CartLine(CounterKey key, String type, String counter, long amount) {}
