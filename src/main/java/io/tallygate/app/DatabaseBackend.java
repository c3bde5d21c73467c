package io.tallygate.app;

import io.tallygate.app.CounterBackend.Counters;
import io.tallygate.counters.ChangeFactory;
import io.tallygate.counters.DatabaseReader;
import io.tallygate.counters.DatabaseWriter;
import io.tallygate.counters.WriteSequencer;
import io.tallygate.counters.sharding.HotKeyTracker;
import io.tallygate.counters.sharding.ShardRouter;
import io.tallygate.counters.store.SnapshotReader;
import io.vertx.core.Context;

/** Wires the counters of a gateway that has no Redis. */
record DatabaseBackend(Stores stores, HotKeyTracker hotKeys) implements CounterBackend {
  @Override
  public Counters countersOn(Context loop) {
    var changes = new ChangeFactory();
    var snapshots = new SnapshotReader(stores.database());
    var reader = new DatabaseReader(loop, snapshots, /* isFallback= */ false);
    var writer =
        new DatabaseWriter(
            loop,
            stores.changes(),
            stores.deadLetters(),
            snapshots,
            changes,
            /* isFallback= */ false);
    var router = new ShardRouter(loop.owner(), reader, writer, reader, writer, hotKeys);
    return new Counters(router, new WriteSequencer(changes, router::write));
  }
}
