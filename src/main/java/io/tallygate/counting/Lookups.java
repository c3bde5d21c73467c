package io.tallygate.counting;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tallygate.cache.Evidence;
import io.tallygate.cache.Finding.Missing;
import io.tallygate.metrics.Meters;
import io.tallygate.model.Facts;
import io.tallygate.model.Layout;
import io.tallygate.model.Problem;
import io.tallygate.model.Question;
import io.tallygate.model.Question.Scope;
import io.tallygate.store.Reader;
import io.tallygate.support.Batcher;
import io.tallygate.support.Deadline;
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

  private final Reader reader;
  private final Consumer<Errand> sendAgain;
  private final Splits splits;
  private final Batcher<Lookup> batcher;

  private record Lookup(Errand errand, Missing missing) {
    /**
     * A target that is being read will be asked about many users. One that is only written may not.
     */
    Question question() {
      boolean isRead = errand.tickets().stream().anyMatch(ticket -> ticket.change() == null);
      Scope scope =
          missing.scope() == Scope.EVERYTHING && !isRead ? Scope.HANDFUL : missing.scope();
      return new Question(errand.target(), scope, new HashSet<>(errand.users()), errand.keys());
    }
  }

  /** {@code sendAgain} gets the errands back, with their evidence. */
  Lookups(Context context, Reader reader, Consumer<Errand> sendAgain, Splits splits) {
    this.splits = splits;
    this.reader = reader;
    this.sendAgain = sendAgain;
    this.batcher = new Batcher<>(context, LIMITS, lookup -> lookup.errand().size(), this::send);
  }

  void fetch(Errand errand, Missing missing) {
    Meters.CACHE_MISSES.increment(errand.size());
    if (!batcher.offer(new Lookup(errand, missing))) {
      errand.refuse(Problem.OVERLOADED);
    }
  }

  private Future<?> send(List<Lookup> batch) {
    List<Lookup> lookups = merge(batch);
    Meters.LOOKUP_BATCHES.record(batch.stream().mapToInt(each -> each.errand().size()).sum());
    return Deadline.within(ANSWER_LIMIT, reader.answer(Lists.transform(lookups, Lookup::question)))
        .onSuccess(facts -> deliver(lookups, facts))
        .onFailure(
            failure -> Iterables.concat(lookups, batcher.takeWaiting()).forEach(this::doWithout))
        .otherwiseEmpty();
  }

  private static List<Lookup> merge(List<Lookup> batch) {
    var tickets = new LinkedHashMap<Missing, List<Ticket>>();
    for (Lookup lookup : batch) {
      tickets
          .computeIfAbsent(lookup.missing(), first -> new ArrayList<>())
          .addAll(lookup.errand().tickets());
    }
    var merged = new ArrayList<Lookup>(tickets.size());
    tickets.forEach(
        (missing, all) ->
            merged.add(new Lookup(new Errand(missing.target(), all, Evidence.NONE), missing)));
    return merged;
  }

  private void deliver(List<Lookup> lookups, List<Facts> facts) {
    for (int i = 0; i < lookups.size(); i++) {
      Lookup lookup = lookups.get(i);
      Layout elsewhere = facts.get(i).elsewhere();
      if (elsewhere == null) {
        sendAgain.accept(
            lookup.errand().with(new Evidence.Obtained(lookup.missing().token(), facts.get(i))));
      } else {
        splits.redirect(lookup.errand(), elsewhere);
      }
    }
  }

  /** An unknown member can be taken as new, and put right later. An unknown count cannot. */
  private void doWithout(Lookup lookup) {
    if (lookup.missing().scope() == Scope.NAMED_MEMBERS) {
      sendAgain.accept(lookup.errand().with(Evidence.UNOBTAINABLE));
    } else {
      lookup.errand().refuse(Answers.NO_STORE);
    }
  }
}
