package io.tallygate.erasure;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.cache.Mark;
import io.tallygate.cache.Survey;
import io.tallygate.postgres.Database;
import io.tallygate.store.Unrepaired;
import io.tallygate.support.Polling;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BiPredicate;
import java.util.function.Supplier;

/** Waits for the drain to catch up, and gives up quietly at a deadline. Confined to one context. */
final class DrainWatch {
  private final Vertx vertx;
  private final Database database;
  private final Survey survey;

  DrainWatch(Vertx vertx, Database database, Survey survey) {
    this.vertx = vertx;
    this.database = database;
    this.survey = survey;
  }

  /** Until PostgreSQL has what the streams hold now. */
  Future<?> stored(Instant deadline) {
    return await(survey::marks, Mark::haveStoredAllOf, deadline);
  }

  /**
   * Until the cache has forgotten the records that the present markers put in doubt. A busy target
   * keeps those until its entries are stored, and may first have to end an earlier doubt that way.
   */
  Future<?> repaired(Instant deadline) {
    if (survey.partitions().isEmpty()) {
      return succeededFuture();
    }
    return await(() -> Unrepaired.in(database), Unrepaired::hasNoneOf, deadline)
        .compose(doubted -> stored(deadline))
        .compose(earlierDoubtEnded -> stored(deadline));
  }

  private <T> Future<?> await(
      Supplier<Future<T>> look, BiPredicate<T, T> passed, Instant deadline) {
    return look.get()
        .compose(
            first ->
                Polling.until(
                    vertx,
                    Duration.between(Instant.now(), deadline),
                    () -> look.get().map(now -> passed.test(now, first))));
  }
}
