package io.tallygate.ops.derived;

import io.tallygate.counters.store.StaleQueue;
import io.tallygate.counters.store.WriterLock;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobHandler;
import io.tallygate.ops.jobs.NewJob;
import io.tallygate.ops.jobs.Page;
import io.tallygate.ops.jobs.Phase;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;

/**
 * The job that computes all of one queue's derived data, after a new definition. Its argument is
 * the queue.
 */
public record BackfillJob(Vertx vertx, Database database) implements JobHandler {
  private static final String NAME = "backfill";
  private static final List<String> PROGRESS = List.of("pages");

  static NewJob of(StaleQueue queue) {
    return new NewJob(NAME, queue.name(), PROGRESS, null);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> progressNames() {
    return PROGRESS;
  }

  /**
   * The writers that began before the definition was stored queue nothing, so it waits for them.
   */
  @Override
  public Future<Step> step(Job job) {
    var worker = new RefreshWorker(database, StaleQueue.valueOf(job.argument()));
    return Phase.step(
        job,
        List.of(
            Phase.of(
                "WRITERS", () -> WriterLock.awaitWriters(vertx, database).compose(Page::ofWait)),
            new Phase(
                "ALL",
                "pages",
                cursor -> worker.refreshAllAfter(cursor).map(page -> new Page(1, page.next())))));
  }
}
