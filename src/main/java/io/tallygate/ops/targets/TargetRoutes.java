package io.tallygate.ops.targets;

import static io.tallygate.api.auth.Authenticator.actingUserOf;
import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.checkUserParameter;
import static io.tallygate.api.auth.Authenticator.writerOf;
import static io.tallygate.model.ProblemException.forbidden;
import static io.tallygate.platform.http.JsonBodyParser.invalidField;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.api.RequestValidator;
import io.tallygate.api.auth.Caller;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.model.Ids;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Target;
import io.tallygate.model.TargetState;
import io.tallygate.ops.jobs.JobJson;
import io.tallygate.ops.jobs.JobRunner;
import io.tallygate.ops.targets.MetadataStore.Edited;
import io.tallygate.ops.targets.TargetMetadata.Cleanup;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.JsonBodyParser.Required;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows and edits a target's metadata, and deletes and merges targets, on either listener. */
public record TargetRoutes(
    RequestValidator validator, MetadataStore metadata, TargetEmptier emptier, JobRunner jobs) {

  private static final Problem STILL_DELETING =
      Problem.of(
          410,
          "target_deleted",
          "This target was deleted, and its id is not free until its rows are gone. Try again later.");

  private record MetadataJson(String state, @Nullable String owner, List<String> tags) {}

  private record MergeBody(@Required String into) {}

  public void addPublicTo(Routes routes, RateLimiter limiter) {
    routes
        .get("/v1/targets/{type}/{id}/metadata", this::show)
        .patch("/v1/targets/{type}/{id}/metadata", this::patch)
        .delete(
            "/v1/targets/{type}/{id}",
            request -> delete(request, limiter::admit).map(Response.empty(204)));
  }

  /** An admin gets the job that deletes the rows, unless the target was deleted before. */
  public void addAdminTo(Routes routes) {
    routes
        .get("/admin/targets/{type}/{id}/metadata", this::show)
        .patch("/admin/targets/{type}/{id}/metadata", this::patch)
        .post("/admin/targets/{type}/{id}/merge", this::merge)
        .delete(
            "/admin/targets/{type}/{id}",
            request -> delete(request, admin -> succeededFuture()).compose(this::jobOf));
  }

  private Future<Response> show(ApiRequest request) {
    callerOf(request).checkIsService("read a target's metadata");
    checkUserParameter(request);
    Target target = target(request);
    return metadata.read(target).map(stored -> response(target, stored));
  }

  private Future<Response> patch(ApiRequest request) {
    Caller caller = callerOf(request);
    caller.checkIsService("change a target's metadata");
    validator.actors().of(caller, actingUserOf(request));
    Target target = target(request);
    return request
        .body()
        .map(MetadataPatch::parse)
        .map(patch -> validator.type(request).isUserType() ? patch.forUser(target.id()) : patch)
        .compose(patch -> patch(caller, target, patch))
        .map(stored -> response(target, stored));
  }

  private Future<TargetMetadata> patch(Caller caller, Target target, MetadataPatch patch) {
    if (patch.state() == TargetState.DELETED) {
      return delete(caller, target, stored -> {}).map(Edited::metadata);
    }
    Future<Long> freed =
        patch.state() == TargetState.OPEN ? emptier.awaitFree(target) : succeededFuture(-1L);
    return freed.compose(
        cleanupId ->
            metadata.edit(
                target,
                stored -> {
                  if (!stored.isDeleted()) {
                    return patch.applyTo(stored);
                  } else if (patch.state() != TargetState.OPEN) {
                    throw new ProblemException(Problem.TARGET_DELETED);
                  } else if (stored.cleanup() != Cleanup.NONE || stored.cleanupId() != cleanupId) {
                    throw new ProblemException(STILL_DELETING);
                  }
                  return patch.applyTo(stored.withOwner(null));
                }));
  }

  private Future<Edited> delete(ApiRequest request, Function<Caller, Future<Void>> admit) {
    Caller caller = writerOf(request);
    validator.actors().of(caller, actingUserOf(request));
    Target target = target(request);
    return request
        .expectNoBody()
        .compose(empty -> admit.apply(caller))
        .compose(
            admitted -> delete(caller, target, stored -> checkMayDelete(caller, target, stored)));
  }

  private Future<Edited> delete(Caller caller, Target target, Consumer<TargetMetadata> check) {
    return metadata
        .edit(
            List.of(target),
            all -> {
              TargetMetadata stored = all.get(0);
              check.accept(stored);
              return DeleteJob.delete(target, stored, keyOf(caller));
            })
        .onSuccess(edited -> jobs.wake());
  }

  /** Someone else learns no more about the target than a read would tell them. */
  private void checkMayDelete(Caller caller, Target target, TargetMetadata stored) {
    if (caller instanceof Caller.User user
        && !metadata.ownerOf(target, stored).equals(Optional.of(user.id()))) {
      if (stored.isDeleted()) {
        throw new ProblemException(Problem.TARGET_DELETED);
      }
      throw stored.state() == TargetState.HIDDEN
          ? new ProblemException(Problem.UNKNOWN_TARGET)
          : forbidden("Only its owner or a service may delete a target.");
    }
  }

  private Future<Response> merge(ApiRequest request) {
    Target from = target(request);
    String key = keyOf(callerOf(request));
    return request
        .body(MergeBody.class)
        .map(body -> new Target(from.type(), Ids.check("into", body.into)))
        .compose(
            into -> {
              if (into.equals(from)) {
                throw invalidField("into", "must name another target");
              }
              return metadata.edit(
                  List.of(from, into), both -> MergeTargetsJob.decide(from, into, both, key));
            })
        .onSuccess(edited -> jobs.wake())
        .compose(this::jobOf);
  }

  private Future<Response> jobOf(Edited edited) {
    UUID job = edited.job();
    return job == null ? succeededFuture(Response.empty(204)) : JobJson.accepted(jobs, job);
  }

  private static @Nullable String keyOf(Caller caller) {
    return caller instanceof Caller.Service service ? service.key().name() : null;
  }

  private Target target(ApiRequest request) {
    return validator.type(request).target(request.pathId("id"));
  }

  private Response response(Target target, TargetMetadata stored) {
    String owner = metadata.ownerOf(target, stored).orElse(null);
    return Response.json(new MetadataJson(stored.state().word(), owner, stored.tags()));
  }
}
