package io.tallygate.api.auth;

import static io.vertx.core.Future.failedFuture;

import io.tallygate.config.Settings;
import io.tallygate.model.Ids;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.http.ApiKeys;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.ClientAddresses;
import io.tallygate.platform.http.Endpoint;
import io.tallygate.platform.http.Response;
import io.vertx.core.Future;
import java.util.function.Function;
import java.util.function.Supplier;

/** Tells who is calling from the credentials. Bad ones are refused even where none are needed. */
public final class Authenticator {
  private final ApiKeys serviceKeys;
  private final Caller withoutCredentials;
  private final TokenCache tokens;
  private final Function<Call, String> addresses;

  /** If {@code open}, a caller with no credentials is a service. */
  public Authenticator(Supplier<Settings> current, boolean open, TokenCache tokens) {
    Settings settings = current.get();
    this.serviceKeys = new ApiKeys(() -> current.get().serviceKeys());
    this.withoutCredentials = open ? Caller.SERVICE : Caller.ANONYMOUS;
    this.tokens = tokens;
    this.addresses =
        settings.limits().addressWritesPerMinute() == 0
            ? call -> ""
            : new ClientAddresses(settings.http().trustedProxies())::of;
  }

  /** Runs the endpoint once the caller is known, which is at once unless a token is new. */
  public Endpoint identifying(Endpoint endpoint) {
    return call -> {
      String credential = call.bearer();
      if (credential == null) {
        return endpoint.answer(call.attach(withoutCredentials));
      }
      if (serviceKeys.contains(credential)) {
        return endpoint.answer(call.attach(Caller.SERVICE));
      }
      String user = tokens.knownUser(credential);
      return user == null ? verifyFirst(credential, call, endpoint) : asUser(user, call, endpoint);
    };
  }

  /** Serves only endpoints behind {@link #identifying}. */
  public static Caller callerOf(Call call) {
    return call.attached(Caller.class);
  }

  public static Caller writerOf(Call call) {
    Caller caller = callerOf(call);
    caller.checkMayWrite();
    return caller;
  }

  private Future<Response> verifyFirst(String token, Call call, Endpoint endpoint) {
    call.keepBody();
    return tokens
        .verify(token)
        .compose(user -> asUser(user, call, endpoint), failure -> failedFuture(explain(failure)));
  }

  private Future<Response> asUser(String user, Call call, Endpoint endpoint) {
    return endpoint.answer(call.attach(new Caller.User(checked(user), addresses.apply(call))));
  }

  private static String checked(String user) {
    try {
      return Ids.check("token's user", user);
    } catch (ProblemException badId) {
      throw ProblemException.unauthorized(badId.problem().detail());
    }
  }

  private static Throwable explain(Throwable failure) {
    String detail = String.valueOf(failure.getMessage());
    if (failure instanceof InvalidTokenException) {
      return ProblemException.unauthorized(detail);
    }
    return failure instanceof UnavailableException
        ? new ProblemException(Problem.unavailable(detail))
        : failure;
  }
}
