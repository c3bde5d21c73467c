package io.tallygate.api.auth;

import static io.tallygate.model.ProblemException.unauthorized;
import static io.vertx.core.Future.failedFuture;

import io.tallygate.config.Settings;
import io.tallygate.model.Ids;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.http.ApiKeys;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.ClientAddresses;
import io.tallygate.platform.http.Endpoint;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Identifies the caller. Wrong credentials are rejected even on a route that needs none. */
public final class Authenticator {
  private final ApiKeys serviceKeys;
  private final Caller withoutCredentials;
  private final TokenCache tokens;
  private final Function<ApiRequest, String> addressOf;

  /** If {@code open}, a caller with no credentials is a service. */
  public Authenticator(Supplier<Settings> current, boolean open, TokenCache tokens) {
    Settings settings = current.get();
    this.serviceKeys = new ApiKeys(() -> current.get().serviceKeys());
    this.withoutCredentials = open ? new Caller.Service() : new Caller.Anonymous();
    this.tokens = tokens;
    this.addressOf =
        settings.limits().addressWritesPerMinute() == 0
            ? request -> ""
            : new ClientAddresses(settings.http().trustedProxies())::of;
  }

  /** Wraps an endpoint so that it can ask {@link #callerOf}. Only a new token causes a wait. */
  public Endpoint guard(Endpoint endpoint) {
    return request -> {
      String credential = request.bearer();
      if (credential == null || serviceKeys.contains(credential)) {
        return endpoint.handle(
            request.attach(credential == null ? withoutCredentials : new Caller.Service()));
      }
      String knownUser = tokens.cachedUser(credential);
      if (knownUser != null) {
        return endpoint.handle(asUser(knownUser, request));
      }
      // Start reading the body now, or it would be lost while the token is being verified.
      request.body();
      return tokens
          .verify(credential)
          .recover(failure -> failedFuture(explain(failure)))
          .compose(user -> endpoint.handle(asUser(user, request)));
    };
  }

  public static Caller callerOf(ApiRequest request) {
    return request.attached(Caller.class);
  }

  /** Returns the caller, or throws if it may write nothing at all. */
  public static Caller writerOf(ApiRequest request) {
    Caller caller = callerOf(request);
    caller.checkMayWrite();
    return caller;
  }

  /** Returns the user that the request acts for, or throws if the caller may not name ?user=. */
  public static @Nullable String actingUserOf(ApiRequest request) {
    return callerOf(request).actingUser(request.query().get("user"));
  }

  /** For a route that has no use for ?user=, but must reject one that the caller may not name. */
  public static void checkUserParameter(ApiRequest request) {
    actingUserOf(request);
  }

  private ApiRequest asUser(String user, ApiRequest request) {
    try {
      Ids.check("token's user", user);
    } catch (ProblemException badId) {
      throw unauthorized(badId.problem().detail());
    }
    return request.attach(new Caller.User(user, addressOf.apply(request)));
  }

  private static Throwable explain(Throwable failure) {
    String detail = String.valueOf(failure.getMessage());
    if (failure instanceof InvalidTokenException) {
      return unauthorized(detail);
    }
    return failure instanceof UnavailableException
        ? new ProblemException(Problem.unavailable(detail))
        : failure;
  }
}
