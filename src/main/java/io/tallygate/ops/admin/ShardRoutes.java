package io.tallygate.ops.admin;

import io.tallygate.api.RequestValidator;
import io.tallygate.counters.sharding.Resharder;
import io.tallygate.model.Ids;
import io.tallygate.model.Target;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Fields;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.util.List;

/** Shows and sets the number of a target's shards. */
public record ShardRoutes(Resharder resharder, TypeRegistry model) {
  public void addTo(Routes routes) {
    routes
        .get("/admin/targets/{type}/{id}/shards", this::show)
        .put("/admin/targets/{type}/{id}/shards", this::set);
  }

  Future<Response> show(Call call) {
    return resharder.shardsOf(target(call)).map(ShardRoutes::response);
  }

  Future<Response> set(Call call) {
    Target target = target(call);
    return call.body()
        .map(ShardRoutes::shards)
        .compose(shards -> resharder.set(target, shards).map(response(shards)));
  }

  private static int shards(Fields body) {
    return body.allowOnly(List.of("shards"))
        .require("shards")
        .positive("shards", 1, Resharder.MAX_SHARDS);
  }

  private Target target(Call call) {
    return RequestValidator.type(model, call.path("type")).target(Ids.check("id", call.path("id")));
  }

  private static Response response(int shards) {
    return Response.json(
        json -> {
          json.writeStartObject();
          json.writeNumberField("shards", shards);
          json.writeEndObject();
        });
  }
}
