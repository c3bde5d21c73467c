package io.tallygate.ops.admin;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import io.tallygate.counters.sharding.AutoSharder;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.ops.backlog.BacklogMonitor;
import io.tallygate.platform.Version;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import java.time.Duration;
import java.util.List;

/** Shows the state of both stores. A number that cannot be fetched in time keeps its last value. */
public final class StatusRoutes {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);
  private static final int HOTTEST = 10;

  private record StatusJson(
      String version,
      @JsonUnwrapped HealthCheck.StoreStatus stores,
      int partitions,
      long backlog,
      long silentGateways,
      long deadLetters,
      List<HotTargetJson> hottest) {}

  private record HotTargetJson(String type, String id, long rate, int shards) {
    static HotTargetJson of(AutoSharder.HotTarget hot) {
      return new HotTargetJson(hot.type(), hot.target().id(), hot.rate(), hot.shards());
    }
  }

  private final HealthCheck health;
  private final BacklogMonitor backlog;
  private final DeadLetterStore deadLetters;
  private final AutoSharder sharder;
  private long deadLetterCount;
  private long silentGateways;

  public StatusRoutes(
      HealthCheck health,
      BacklogMonitor backlog,
      DeadLetterStore deadLetters,
      AutoSharder sharder) {
    this.health = health;
    this.backlog = backlog;
    this.deadLetters = deadLetters;
    this.sharder = sharder;
  }

  public void addTo(Routes routes) {
    routes.get("/admin/status", this::status);
  }

  /** Dead letters are counted after the backlog, so that none is missed when the backlog is 0. */
  private Future<Response> status(ApiRequest request) {
    var hottest = Timeouts.within(TIMEOUT, sharder.hottest(HOTTEST)).otherwise(List.of());
    var silent = refresh(backlog.silentGateways(), count -> silentGateways = count);
    return backlog
        .count()
        .eventually(() -> silent)
        .eventually(() -> refresh(deadLetters.count(), count -> deadLetterCount = count))
        .compose(changes -> hottest.map(targets -> response(changes, targets)));
  }

  private static <T> Future<T> refresh(Future<T> count, Handler<T> remember) {
    return Timeouts.within(TIMEOUT, count).onSuccess(remember).otherwiseEmpty();
  }

  private Response response(long changes, List<AutoSharder.HotTarget> targets) {
    var hottest = Lists.transform(targets, HotTargetJson::of);
    return Response.json(
        new StatusJson(
            Version.NUMBER,
            health.stores(),
            health.partitions(),
            changes,
            silentGateways,
            deadLetterCount,
            hottest));
  }
}
