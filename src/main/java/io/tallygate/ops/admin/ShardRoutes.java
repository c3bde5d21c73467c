package io.tallygate.ops.admin;

import io.tallygate.api.RequestValidator;
import io.tallygate.counters.sharding.Resharder;
import io.tallygate.model.Target;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.JsonBodyParser;
import io.tallygate.platform.http.JsonBodyParser.Required;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.math.BigInteger;
import java.util.Map;

/** Shows and sets the number of a target's shards. */
public record ShardRoutes(RequestValidator validator, Resharder resharder) {
  private record SetBody(@Required BigInteger shards) {}

  public void addTo(Routes routes) {
    routes
        .get("/admin/targets/{type}/{id}/shards", this::show)
        .put("/admin/targets/{type}/{id}/shards", this::set);
  }

  private Future<Response> show(ApiRequest request) {
    return resharder.shardsOf(target(request)).map(ShardRoutes::response);
  }

  private Future<Response> set(ApiRequest request) {
    Target target = target(request);
    return request
        .body(SetBody.class)
        .map(body -> JsonBodyParser.positive("shards", body.shards, Resharder.MAX_SHARDS))
        .compose(shards -> resharder.setShards(target, shards).map(response(shards)));
  }

  private Target target(ApiRequest request) {
    return validator.type(request).target(request.pathId("id"));
  }

  private static Response response(int shards) {
    return Response.json(Map.of("shards", shards));
  }
}
