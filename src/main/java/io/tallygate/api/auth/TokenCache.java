package io.tallygate.api.auth;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.google.common.collect.Comparators;
import io.tallygate.config.JwtSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Deadline;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Tells whose a token is. Each is verified once, off the event loops, and then known until it
 * expires or a key is taken back. One instance serves all loops.
 */
public final class TokenCache {
  private static final int MAX_WAITING = 2000;
  private static final Duration WAIT_FOR_KEYS = Duration.ofSeconds(3);
  private static final Duration MAX_CACHED = Duration.ofDays(1);
  private static final int HEAP_SHARE = 8;
  private static final int ENTRY_OVERHEAD_BYTES = 350;
  private static final int TAIL_CHARS = 24;

  /** {@code withdrawals} is the count from before the token was verified. */
  private record Known(String token, TokenClaims claims, int withdrawals) {
    Duration timeLeft() {
      return Comparators.min(MAX_CACHED, Duration.between(Instant.now(), claims.validUntil()));
    }
  }

  private final Cache<String, Known> known =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_SHARE)
          .weigher((String tail, Known entry) -> entry.token().length() + ENTRY_OVERHEAD_BYTES)
          .expireAfter(Expiry.writing((String tail, Known entry) -> entry.timeLeft()))
          .build();
  private final Semaphore places = new Semaphore(MAX_WAITING);
  private final Semaphore placesForKeys = new Semaphore(MAX_WAITING);
  private final @Nullable JwksClient jwks;
  private final WorkerExecutor workers;
  private final AtomicInteger ownWithdrawals = new AtomicInteger();
  private volatile JwtVerifier verifier;

  public TokenCache(Vertx vertx, JwtSettings settings) {
    URI url = settings.jwksUrl();
    this.jwks = url == null ? null : new JwksClient(vertx, url, settings.jwksRefresh());
    this.verifier = new JwtVerifier(settings, jwks);
    int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    this.workers = vertx.createSharedWorkerExecutor("tallygate-tokens", threads);
  }

  /** Takes over the secrets and public keys. If one has gone, every token is verified anew. */
  public void useKeysOf(JwtSettings settings) {
    JwtVerifier before = verifier;
    JwtVerifier next = new JwtVerifier(settings, jwks);
    verifier = next;
    if (!next.hasKeysOf(before)) {
      ownWithdrawals.incrementAndGet();
    }
  }

  /** Returns the user of a token that was verified and is still good, or else null. */
  public @Nullable String knownUser(String token) {
    Known entry = known.getIfPresent(tailOf(token));
    return entry != null && entry.token().equals(token) && entry.withdrawals() == withdrawals()
        ? entry.claims().user()
        : null;
  }

  /**
   * Completes with the user, on the calling event loop. Fails with a {@link InvalidTokenException},
   * or with {@link UnavailableException} if it cannot tell.
   */
  public Future<String> verify(String token) {
    if (!places.tryAcquire()) {
      return failedFuture(
          new UnavailableException("Too many new tokens are waiting to be verified."));
    }
    return attempt(token)
        .andThen(ended -> places.release())
        .compose(user -> user.isPresent() ? succeededFuture(user) : attemptWithNewKeys(token))
        .map(user -> user.orElseThrow(JwtVerifier::badSignature));
  }

  /** These wait in places of their own, so that a hung provider does not shut out known keys. */
  private Future<Optional<String>> attemptWithNewKeys(String token) {
    if (!placesForKeys.tryAcquire()) {
      return failedFuture(
          new UnavailableException("Too many tokens are waiting for their issuer's keys."));
    }
    var fetched = requireNonNull(jwks).refresh().toCompletionStage();
    var here = Future.fromCompletionStage(fetched, Vertx.currentContext());
    return Deadline.within(WAIT_FOR_KEYS, here)
        .compose(
            current -> attempt(token),
            failure ->
                failedFuture(
                    new UnavailableException("The keys of the token's issuer cannot be fetched.")))
        .andThen(ended -> placesForKeys.release());
  }

  private Future<Optional<String>> attempt(String token) {
    return workers.executeBlocking(() -> verifyAndRemember(token), false);
  }

  private Optional<String> verifyAndRemember(String token) {
    int withdrawals = withdrawals();
    Optional<TokenClaims> claims = verifier.verify(token);
    claims.ifPresent(good -> known.put(tailOf(token), new Known(token, good, withdrawals)));
    return claims.map(TokenClaims::user);
  }

  /** The end of the signature tells tokens apart, and is much quicker to hash than all of one. */
  private static String tailOf(String token) {
    return token.substring(Math.max(0, token.length() - TAIL_CHARS));
  }

  private int withdrawals() {
    return ownWithdrawals.get() + (jwks == null ? 0 : jwks.withdrawals());
  }
}
