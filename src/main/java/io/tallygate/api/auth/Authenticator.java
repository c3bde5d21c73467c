package io.tallygate.api.auth;

import static io.tallygate.model.ProblemException.unauthorized;
import static io.vertx.core.Future.failedFuture;

import io.tallygate.config.LiveSettings;
import io.tallygate.config.NamedKey;
import io.tallygate.config.Right;
import io.tallygate.model.Fingerprints;
import io.tallygate.model.Ids;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.http.ApiKeys;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.ClientAddresses;
import io.tallygate.platform.http.Endpoint;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Identifies the caller. Wrong credentials are rejected even on a route that needs none. */
public final class Authenticator {
  private static final Caller ANONYMOUS = new Caller.Anonymous("");

  private final LiveSettings live;
  private final boolean open;
  private final TokenCache tokens;
  private final Fingerprints fingerprints;
  private final ClientAddresses addresses;
  private final boolean limitsAddresses;

  /** If {@code open}, a caller with no credentials is a service. */
  public Authenticator(
      LiveSettings live, boolean open, TokenCache tokens, Fingerprints fingerprints) {
    this.live = live;
    this.open = open;
    this.tokens = tokens;
    this.fingerprints = fingerprints;
    this.addresses = new ClientAddresses(live.get().http().trustedProxies());
    this.limitsAddresses = live.get().limits().addressWritesPerMinute() > 0;
  }

  /** Wraps an endpoint so that it can ask {@link #callerOf}. Only a new token causes a wait. */
  public Endpoint guard(Endpoint endpoint) {
    return request -> {
      String credential = request.bearer();
      if (credential == null) {
        return endpoint.handle(request.attach(withoutCredentials(request)));
      }
      NamedKey key = ApiKeys.find(live.keyRing().services(), credential);
      if (key != null) {
        return endpoint.handle(request.attach(asService(key, request)));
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

  /** For a response that goes on: returns a test of whether the caller's credentials still hold. */
  public BooleanSupplier validityOf(ApiRequest request) {
    String credential = request.bearer();
    if (credential == null) {
      return () -> true;
    }
    return callerOf(request) instanceof Caller.User
        ? tokens.validityOf(credential)
        : () -> ApiKeys.match(live.keyRing().services(), credential) != null;
  }

  public static Caller callerOf(ApiRequest request) {
    return request.attached(Caller.class);
  }

  /** The caller must be a service or an admin. */
  public static NamedKey keyOf(ApiRequest request) {
    return request.attached(Caller.Service.class).key();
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
    String address = limitsAddresses && !request.isRead() ? addressOf(request) : "";
    return request.attach(new Caller.User(user, fingerprints.of(user), address));
  }

  private Caller withoutCredentials(ApiRequest request) {
    if (open) {
      return Caller.Service.UNRESTRICTED;
    }
    return request.isRead() ? ANONYMOUS : new Caller.Anonymous(addressOf(request));
  }

  /** A route with no type in its path must check the key's types itself. */
  private static Caller asService(NamedKey key, ApiRequest request) {
    var service = new Caller.Service(key);
    service.checkMay(request.isRead() ? Right.READ : Right.WRITE);
    if (!key.types().isEmpty() && request.hasInPath("type")) {
      service.checkCovers(request.path("type"));
    }
    return service;
  }

  private String addressOf(ApiRequest request) {
    return fingerprints.hexOf(addresses.of(request));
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
