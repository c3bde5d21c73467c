package io.tallygate.platform.postgres;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.config.PostgresSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether the replica is in use. Its steps run on one context, and any thread may ask for
 * the result.
 *
 * <p>It only spares reads a wait that would be in vain. Each read checks the replica for itself.
 */
final class ReplicaMonitor {
  static final String ON_CITUS =
      "the tables are on Citus's workers, so a standby of the coordinator has none";

  private static final Logger log = LoggerFactory.getLogger(ReplicaMonitor.class);
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(500);
  private static final Duration RETRY_INTERVAL = Duration.ofSeconds(1);
  private static final Duration PRIMARY_TIMEOUT = Duration.ofSeconds(3);

  /** One burst of writes should not close the connections, or fill the log. */
  private static final int MAX_LAGGING_CHECKS = 3;

  private final Vertx vertx;
  private final Database database;
  private final OutageLog replacementOutage = new OutageLog("The replica at its changed settings");
  private volatile @Nullable ReplicaPool inUse;
  private volatile String cause = "it has not been checked yet";
  private boolean causeLogged;
  private int laggingChecks;

  ReplicaMonitor(Vertx vertx, Database database) {
    this.vertx = vertx;
    this.database = database;
  }

  @Nullable ReplicaPool inUse() {
    return inUse;
  }

  Optional<String> downCause() {
    return inUse == null ? Optional.of(cause) : Optional.empty();
  }

  /** Connects or checks once, and returns the delay until the next step. */
  Future<Duration> step(PostgresSettings latest) {
    ReplicaPool current = inUse;
    return readPosition()
        .compose(
            primary ->
                current == null
                    ? connect(latest, primary)
                    : check(current, primary)
                        .compose(fine -> replaceIfOutdated(current, latest, primary)))
        .onFailure(this::markDown)
        .map(CHECK_INTERVAL)
        .otherwise(RETRY_INTERVAL);
  }

  private Future<PrimaryPosition> readPosition() {
    if (database.isDistributed()) {
      return failedFuture(new UnavailableException(ON_CITUS));
    }
    return Timeouts.within(PRIMARY_TIMEOUT, database.run(PrimaryPosition::read))
        .recover(
            failure ->
                failedFuture(
                    new UnavailableException(
                        "its lag cannot be measured without the primary: "
                            + OutageLog.describe(failure))));
  }

  private Future<Void> check(ReplicaPool current, PrimaryPosition primary) {
    return current
        .check(primary)
        .compose(
            state -> {
              laggingChecks = state.mayCatchUp() ? laggingChecks + 1 : 0;
              return state.mayCatchUp() && laggingChecks < MAX_LAGGING_CHECKS
                  ? succeededFuture()
                  : current.requireCaughtUp(state);
            });
  }

  /** The old pool serves until the new one is open, so a mistake in a URL changes nothing. */
  private Future<Void> replaceIfOutdated(
      ReplicaPool current, PostgresSettings latest, PrimaryPosition primary) {
    return current.settings().equals(latest)
        ? succeededFuture()
        : connect(latest, primary)
            .onSuccess(replaced -> current.close())
            .onFailure(replacementOutage::began)
            .otherwiseEmpty();
  }

  private Future<Void> connect(PostgresSettings settings, PrimaryPosition primary) {
    return new ServerFinder<>(vertx, settings, endpoint -> ReplicaPool.open(endpoint, primary))
        .find()
        .onSuccess(this::adopt)
        .mapEmpty();
  }

  private void adopt(ReplicaPool found) {
    log.info("The replica is in use, at {}", found.host());
    replacementOutage.ended();
    causeLogged = false;
    laggingChecks = 0;
    inUse = found;
  }

  /** Records the cause first, so that whoever sees that the replica is down can also see why. */
  private void markDown(Throwable failure) {
    cause = OutageLog.describe(failure);
    if (!causeLogged) {
      causeLogged = true;
      log.warn("The replica is not in use: {}", cause);
      log.debug("The cause was", failure);
    }
    ReplicaPool lost = inUse;
    inUse = null;
    if (lost != null) {
      lost.close();
    }
  }
}
