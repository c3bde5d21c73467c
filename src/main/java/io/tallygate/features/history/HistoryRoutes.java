package io.tallygate.features.history;

import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.checkUserParameter;
import static io.tallygate.model.ProblemException.notFound;

import io.tallygate.api.RequestValidator;
import io.tallygate.api.TargetVisibility;
import io.tallygate.api.auth.Caller;
import io.tallygate.model.Counter;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.vertx.core.Future;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/** Serves a count's last days. */
public record HistoryRoutes(
    RequestValidator validator, TargetVisibility visibility, ReplicaReadQueue reads, ZoneId zone) {
  private static final int DEFAULT_DAYS = 30;

  private record DayJson(String day, long count) {}

  private record HistoryJson(List<DayJson> items) {}

  public Future<Response> history(ApiRequest request) {
    Counter counter = validator.counter(request);
    checkUserParameter(request);
    int kept = counter.options().historyDays();
    if (kept == 0) {
      throw notFound(
          "no_history", "The counter " + counter.name() + " is not declared with a history.");
    }
    int days = request.query().number("days", Math.min(DEFAULT_DAYS, kept), kept);
    LocalDate first = LocalDate.now(zone).minusDays(days - 1L);
    String id = request.pathId("id");
    return visibility
        .check(request)
        .compose(
            access -> {
              Caller caller = callerOf(request);
              checkMaySee(caller, counter, caller.owns(validator.type(request), id, access));
              return reads
                  .run(client -> DailyGains.read(client, counter, id, first))
                  .recover(ProblemException::withoutDatabase);
            })
        .map(
            gains ->
                first
                    .datesUntil(first.plusDays(days))
                    .map(day -> new DayJson(day.toString(), gains.getOrDefault(day, 0L)))
                    .toList())
        .map(items -> Response.json(new HistoryJson(items)));
  }

  /** A history adds up to its count, so even the owner gets it only with the count. */
  private static void checkMaySee(Caller caller, Counter counter, boolean ownsTarget) {
    if (!caller.maySee(counter, ownsTarget) || !(ownsTarget || counter.options().publicList())) {
      caller.checkIsService("see this history of " + counter.name());
    }
  }
}
