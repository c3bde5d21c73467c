package io.tallygate.ops.summary;

import com.fasterxml.jackson.annotation.JsonRawValue;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import org.jspecify.annotations.Nullable;

/** Shows the latest daily summaries, and whether the webhook has received each. */
public record DailySummaryRoutes(Database database) {
  private static final SqlStatement READ = SqlStatement.load("ops/summary/read_latest");
  private static final int DEFAULT_DAYS = 7;
  private static final int MAX_DAYS = 30;

  private record SummaryJson(@JsonRawValue String summary, WebhookJson webhook) {}

  private record WebhookJson(String state, int attempts, @Nullable String error) {}

  public void addTo(Routes routes) {
    routes.get("/admin/summaries", this::latest);
  }

  private Future<Response> latest(ApiRequest request) {
    int days = request.query().number("limit", DEFAULT_DAYS, MAX_DAYS);
    return database
        .list(READ, DailySummaryRoutes::toJson, days, SummaryWebhook.MAX_ATTEMPTS)
        .map(items -> PageRequest.response(items, null));
  }

  private static SummaryJson toJson(Row row) {
    var webhook =
        new WebhookJson(row.getString("state"), row.getInteger("attempts"), row.getString("error"));
    return new SummaryJson(row.getString("summary"), webhook);
  }
}
