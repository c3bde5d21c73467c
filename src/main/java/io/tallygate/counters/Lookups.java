package io.tallygate.counters;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tallygate.counters.cache.CacheFill;
import io.tallygate.counters.cache.CacheResult.Miss;
import io.tallygate.counters.store.SnapshotReader;
import io.tallygate.model.Problem;
import io.tallygate.model.ShardLayout;
import io.tallygate.model.TargetQuery;
import io.tallygate.model.TargetQuery.Scope;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.metrics.Meters;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;

/**
 * Fetches from PostgreSQL what the cache found missing, in batches, with one question for all the
 * errands that lack the same. One for each event loop.
 */
final class Lookups {
  private static final Batcher.Limits LIMITS = new Batcher.Limits(Errand.MAX_SIZE, 20_000);

  /** After this, an errand goes on without its facts, where it can. */
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(2);

  private final SnapshotReader reader;
  private final Consumer<Errand> sendAgain;
  private final Splits splits;
  private final Batcher<Lookup> batcher;

  private record Lookup(Errand errand, Miss missing) {
    /**
     * A target that is being read will be asked about many users. One that is only written may not.
     */
    TargetQuery question() {
      boolean isRead = errand.tickets().stream().anyMatch(ticket -> ticket.change() == null);
      Scope scope =
          missing.scope() == Scope.ALL_IF_SMALL && !isRead ? Scope.ALL_IF_TINY : missing.scope();
      return new TargetQuery(errand.target(), scope, new HashSet<>(errand.users()), errand.keys());
    }
  }

  /** {@code sendAgain} gets the errands back, with their evidence. */
  Lookups(Context context, SnapshotReader reader, Consumer<Errand> sendAgain, Splits splits) {
    this.splits = splits;
    this.reader = reader;
    this.sendAgain = sendAgain;
    this.batcher = new Batcher<>(context, LIMITS, lookup -> lookup.errand().size(), this::send);
  }

  void fetch(Errand errand, Miss miss) {
    Meters.CACHE_MISSES.increment(errand.size());
    if (!batcher.offer(new Lookup(errand, miss))) {
      errand.refuse(Problem.OVERLOADED);
    }
  }

  private Future<?> send(List<Lookup> batch) {
    List<Lookup> lookups = merge(batch);
    Meters.LOOKUP_BATCHES.record(batch.stream().mapToInt(each -> each.errand().size()).sum());
    return Deadline.within(ANSWER_LIMIT, reader.read(Lists.transform(lookups, Lookup::question)))
        .onSuccess(snapshot -> deliver(lookups, snapshot))
        .onFailure(
            failure -> Iterables.concat(lookups, batcher.takeWaiting()).forEach(this::doWithout))
        .otherwiseEmpty();
  }

  private static List<Lookup> merge(List<Lookup> batch) {
    var tickets = new LinkedHashMap<Miss, List<Ticket>>();
    for (Lookup lookup : batch) {
      tickets
          .computeIfAbsent(lookup.missing(), first -> new ArrayList<>())
          .addAll(lookup.errand().tickets());
    }
    var merged = new ArrayList<Lookup>(tickets.size());
    tickets.forEach(
        (miss, all) ->
            merged.add(new Lookup(new Errand(miss.target(), all, CacheFill.NONE), miss)));
    return merged;
  }

  private void deliver(List<Lookup> lookups, List<TargetSnapshot> snapshot) {
    for (int i = 0; i < lookups.size(); i++) {
      Lookup lookup = lookups.get(i);
      ShardLayout elsewhere = snapshot.get(i).movedTo();
      if (elsewhere == null) {
        sendAgain.accept(
            lookup.errand().with(new CacheFill.Loaded(lookup.missing().lease(), snapshot.get(i))));
      } else {
        splits.redirect(lookup.errand(), elsewhere);
      }
    }
  }

  /** An unknown member can be taken as new, and put right later. An unknown count cannot. */
  private void doWithout(Lookup lookup) {
    if (lookup.missing().scope() == Scope.NAMED_MEMBERS) {
      sendAgain.accept(lookup.errand().with(CacheFill.UNAVAILABLE));
    } else {
      lookup.errand().refuse(Answers.NO_STORE);
    }
  }
}
