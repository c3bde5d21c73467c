package io.tallygate.ops.rollups;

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

/** The job that computes every user's rollups, once one of them has a new definition. */
public record FillRollupsJob(Vertx vertx, Database database, RollupUpdater updater)
    implements JobHandler {
  static final NewJob NEW = new NewJob("fillRollups", "", List.of("filled"), null);

  @Override
  public String name() {
    return NEW.kind();
  }

  @Override
  public List<String> progressNames() {
    return NEW.progressNames();
  }

  /**
   * The writers that began before the definition was stored queue nothing, so it waits for them.
   */
  @Override
  public Future<Step> step(Job job) {
    return Phase.step(
        job,
        List.of(
            Phase.of(
                "WRITERS", () -> WriterLock.awaitWriters(vertx, database).compose(Page::ofWait)),
            new Phase("USERS", "filled", updater::updateAllAfter)));
  }
}
