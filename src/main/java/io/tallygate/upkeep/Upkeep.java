package io.tallygate.upkeep;

import io.tallygate.cache.Survey;
import io.tallygate.counting.Custody;
import io.tallygate.postgres.Statement;
import io.tallygate.store.Ledger;
import io.tallygate.support.Routine;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Everything that a gateway does in the background besides draining. Confined to one context. */
public final class Upkeep {
  private static final Duration EPOCH_CHECK_INTERVAL = Duration.ofSeconds(2);

  private final Jobs jobs;
  private final Backlog backlog;
  private final List<Routine> routines = new ArrayList<>();

  /**
   * What other packages want done.
   *
   * @param purges each deletes up to $1 old rows, and says whether there may be more
   * @param steps each is run as a {@link Routine}
   */
  public record Chores(
      List<Statement> purges, List<Supplier<Future<Duration>>> steps, List<JobKind> jobs) {}

  public Upkeep(
      Context context,
      Ledger ledger,
      Survey survey,
      Custody custody,
      Optional<LocalTime> reconcileAt,
      Chores chores) {
    var kinds = new ArrayList<>(chores.jobs());
    kinds.add(new Reconciler(ledger, survey));
    this.jobs = new Jobs(context, ledger.database(), kinds);
    this.backlog = new Backlog(context, ledger.database(), survey, custody, ledger.journal());
    routines.add(new Routine(context, new Purge(ledger.database(), survey, chores.purges())::step));
    chores.steps().forEach(step -> routines.add(new Routine(context, step)));
    routines.add(
        new Routine(
            context,
            () -> ledger.epochs().abandonOverdue().otherwiseEmpty().map(EPOCH_CHECK_INTERVAL)));
    reconcileAt.ifPresent(at -> routines.add(new Routine(context, new Nightly(jobs, at)::step)));
  }

  public Jobs jobs() {
    return jobs;
  }

  public Backlog backlog() {
    return backlog;
  }

  public Future<?> start() {
    routines.forEach(Routine::wake);
    return backlog.start();
  }

  /** Does not wait for steps under way: each is safe to cut off. */
  public Future<?> stop() {
    routines.forEach(Routine::stop);
    jobs.stop();
    return backlog.stop();
  }
}
