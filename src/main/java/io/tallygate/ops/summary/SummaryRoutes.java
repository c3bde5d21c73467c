package io.tallygate.ops.summary;

import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.JsonWriter;
import io.tallygate.platform.http.Page;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;

/** Shows the latest summaries, and how sending each has gone. */
public final class SummaryRoutes {
  private static final SqlStatement READ = SqlStatement.load("ops/summary/read_latest");
  private static final int DEFAULT_DAYS = 7;
  private static final int MAX_DAYS = 30;

  private final Database database;

  public SummaryRoutes(Database database) {
    this.database = database;
  }

  public void addTo(Routes routes) {
    routes.get("/admin/summaries", this::latest);
  }

  Future<Response> latest(Call call) {
    int days = call.query().number("limit", DEFAULT_DAYS, MAX_DAYS);
    return database
        .run(client -> READ.list(client, SummaryRoutes::json, days, SummaryWebhook.MAX_ATTEMPTS))
        .map(items -> Page.response(items, null));
  }

  private static JsonWriter json(Row row) {
    return json -> {
      json.writeStartObject();
      json.writeFieldName("summary");
      json.writeRawValue(row.getString("summary"));
      json.writeObjectFieldStart("webhook");
      json.writeStringField("state", row.getString("state"));
      json.writeNumberField("attempts", row.getInteger("attempts"));
      json.writeStringField("error", row.getString("error"));
      json.writeEndObject();
      json.writeEndObject();
    };
  }
}
