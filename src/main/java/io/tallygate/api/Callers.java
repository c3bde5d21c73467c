package io.tallygate.api;

import static io.vertx.core.Future.failedFuture;

import io.tallygate.http.Call;
import io.tallygate.http.ClientAddresses;
import io.tallygate.http.Endpoint;
import io.tallygate.http.Keys;
import io.tallygate.http.Refusal;
import io.tallygate.http.Response;
import io.tallygate.model.Problem;
import io.tallygate.settings.Settings;
import io.tallygate.support.Unavailable;
import io.tallygate.tokens.BadToken;
import io.tallygate.tokens.Tokens;
import io.vertx.core.Future;
import java.util.function.Function;
import java.util.function.Supplier;

/** Tells who is calling from the credentials. Bad ones are refused even where none are needed. */
public final class Callers {
  private final Keys serviceKeys;
  private final Caller withoutCredentials;
  private final Tokens tokens;
  private final Function<Call, String> addresses;

  /** If {@code open}, a caller with no credentials is a service. */
  Callers(Supplier<Settings> current, boolean open, Tokens tokens) {
    Settings settings = current.get();
    this.serviceKeys = new Keys(() -> current.get().serviceKeys());
    this.withoutCredentials = open ? Caller.SERVICE : Caller.ANONYMOUS;
    this.tokens = tokens;
    this.addresses =
        settings.limits().addressWritesPerMinute() == 0
            ? call -> ""
            : new ClientAddresses(settings.http().trustedProxies())::of;
  }

  /** Runs the endpoint once the caller is known, which is at once unless a token is new. */
  Endpoint identifying(Endpoint endpoint) {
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
  public Caller identify(Call call) {
    return call.attached(Caller.class);
  }

  public Caller identifyWriter(Call call) {
    Caller caller = identify(call);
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
    } catch (Refusal badId) {
      throw Refusal.unauthorized(badId.problem().detail());
    }
  }

  private static Throwable explain(Throwable failure) {
    String detail = String.valueOf(failure.getMessage());
    if (failure instanceof BadToken) {
      return Refusal.unauthorized(detail);
    }
    return failure instanceof Unavailable ? new Refusal(Problem.unavailable(detail)) : failure;
  }
}
