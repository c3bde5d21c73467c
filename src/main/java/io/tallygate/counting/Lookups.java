package io.tallygate.counting;

import static io.vertx.core.Future.failedFuture;

import com.google.common.collect.Lists;
import io.tallygate.model.Facts;
import io.tallygate.model.Question;
import io.tallygate.store.Reader;
import io.tallygate.support.Batcher;
import io.tallygate.support.Deadline;
import io.tallygate.support.Unavailable;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.List;

/** Asks PostgreSQL, in batches, what the cache found missing. One for each event loop. */
final class Lookups {
  private static final Batcher.Limits LIMITS = new Batcher.Limits(1000, 20_000);

  /** After this, an errand goes on without its facts, where it can. */
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(2);

  private final Reader reader;
  private final Batcher<Lookup> batcher;

  private record Lookup(Question question, Promise<Facts> facts) {
    int size() {
      return 1 + question.users().size() + question.keys().size();
    }
  }

  Lookups(Context context, Reader reader) {
    this.reader = reader;
    this.batcher = new Batcher<>(context, LIMITS, Lookup::size, this::send);
  }

  /** Fails if PostgreSQL is away or slow, or if too many are waiting for it. */
  Future<Facts> ask(Question question) {
    var lookup = new Lookup(question, Promise.promise());
    return batcher.offer(lookup)
        ? lookup.facts().future()
        : failedFuture(new Unavailable("too many lookups are waiting"));
  }

  private Future<?> send(List<Lookup> batch) {
    return Deadline.within(ANSWER_LIMIT, reader.answer(Lists.transform(batch, Lookup::question)))
        .onSuccess(
            facts -> {
              for (int i = 0; i < batch.size(); i++) {
                batch.get(i).facts().complete(facts.get(i));
              }
            })
        .onFailure(
            failure -> {
              batch.forEach(lookup -> lookup.facts().fail(failure));
              batcher.takeWaiting().forEach(lookup -> lookup.facts().fail(failure));
            })
        .otherwiseEmpty();
  }
}
