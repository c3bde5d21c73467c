package io.tallygate.ops.users;

import static io.tallygate.api.auth.Authenticator.keyOf;

import io.tallygate.api.auth.BanList;
import io.tallygate.model.Ids;
import io.tallygate.model.Target;
import io.tallygate.model.TargetType;
import io.tallygate.ops.erasure.EraseRequest;
import io.tallygate.ops.jobs.JobJson;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.JsonBodyParser;
import io.tallygate.platform.http.JsonBodyParser.Required;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.vertx.core.Future;
import io.vertx.core.Vertx;

/** Bans, exports, merges and erases users. */
public record UserRoutes(
    Vertx vertx, BanList bans, JobRunner jobs, ReplicaReadQueue reads, TargetType userType) {

  private record BanJson(boolean banned) {}

  private record MergeBody(@Required String into) {}

  public void addTo(Routes routes) {
    routes
        .get("/admin/users/{user}/ban", this::showBan)
        .put("/admin/users/{user}/ban", request -> setBan(request, true))
        .delete("/admin/users/{user}/ban", request -> setBan(request, false))
        .get("/admin/users/{user}/export", this::export)
        .post("/admin/users/{user}/merge", this::merge)
        .delete("/admin/users/{user}", this::erase);
  }

  private Future<Response> showBan(ApiRequest request) {
    return bans.isBanned(request.pathId("user")).map(banned -> Response.json(new BanJson(banned)));
  }

  private Future<Response> setBan(ApiRequest request, boolean banned) {
    String user = request.pathId("user");
    return request
        .expectNoBody()
        .compose(empty -> bans.set(user, banned))
        .map(Response.json(new BanJson(banned)));
  }

  private Future<Response> export(ApiRequest request) {
    Target own = userType.target(request.pathId("user"));
    return bans.isBanned(own.id())
        .compose(
            banned -> Response.stream("application/x-ndjson", new UserExport(reads, own, banned)));
  }

  private Future<Response> merge(ApiRequest request) {
    String from = request.pathId("user");
    return request
        .body(MergeBody.class)
        .map(body -> Ids.check("into", body.into))
        .compose(
            into -> {
              if (into.equals(from)) {
                throw JsonBodyParser.invalidField("into", "must name another user");
              }
              return jobs.start(
                  MergeUsersJob.NAME, MergeUsersJob.argument(from, into), keyOf(request).name());
            })
        .compose(id -> JobJson.accepted(jobs, id));
  }

  private Future<Response> erase(ApiRequest request) {
    return EraseRequest.start(vertx, jobs, request.pathId("user"), keyOf(request).name())
        .compose(id -> JobJson.accepted(jobs, id));
  }
}
