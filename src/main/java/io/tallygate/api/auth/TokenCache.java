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
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Maps tokens to users. Each token is verified once, on a worker thread, and then cached until it
 * expires or any key is removed. All event loops share one instance.
 */
public final class TokenCache {
  private static final int MAX_WAITING = 2000;
  private static final Duration KEY_FETCH_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration MAX_TTL = Duration.ofDays(1);
  private static final int HEAP_DIVISOR = 8;
  private static final int ENTRY_OVERHEAD_BYTES = 350;
  private static final int TAIL_CHARS = 24;

  /** An entry is valid only while the count of revocations is what it was before the check. */
  private record Entry(String token, TokenClaims claims, int revocations) {
    Duration timeLeft() {
      return Comparators.min(MAX_TTL, Duration.between(Instant.now(), claims.validUntil()));
    }
  }

  private final Cache<String, Entry> cache =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_DIVISOR)
          .weigher((String tail, Entry entry) -> entry.token().length() + ENTRY_OVERHEAD_BYTES)
          .expireAfter(Expiry.writing((String tail, Entry entry) -> entry.timeLeft()))
          .build();
  private final Semaphore verifyPermits = new Semaphore(MAX_WAITING);
  private final Semaphore keyWaitPermits = new Semaphore(MAX_WAITING);
  private final @Nullable JwksClient jwks;
  private final WorkerExecutor workers;
  private final AtomicInteger localRevocations = new AtomicInteger();
  private volatile JwtVerifier verifier;

  public TokenCache(Vertx vertx, JwtSettings settings) {
    URI url = settings.jwksUrl();
    this.jwks = url == null ? null : new JwksClient(vertx, url, settings.jwksRefresh());
    this.verifier = new JwtVerifier(settings, jwks);
    int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    this.workers = vertx.createSharedWorkerExecutor("tallygate-tokens", threads);
  }

  /** Switches to these secrets and public keys. Removing one voids every cached token. */
  public void useKeysOf(JwtSettings settings) {
    JwtVerifier before = verifier;
    JwtVerifier next = new JwtVerifier(settings, jwks);
    verifier = next;
    if (!next.hasKeysOf(before)) {
      localRevocations.incrementAndGet();
    }
  }

  /** Returns the user of a cached token that is still valid, or else null. */
  public @Nullable String cachedUser(String token) {
    Entry entry = cache.getIfPresent(tailOf(token));
    return entry != null && entry.token().equals(token) && entry.revocations() == revocations()
        ? entry.claims().user()
        : null;
  }

  /**
   * Completes with the user, on the calling event loop. Fails with {@link InvalidTokenException},
   * or with {@link UnavailableException} if the token cannot be checked at the moment.
   */
  public Future<String> verify(String token) {
    if (!verifyPermits.tryAcquire()) {
      return failedFuture(
          new UnavailableException("Too many new tokens are waiting to be verified."));
    }
    return verifyOnWorker(token)
        .andThen(ended -> verifyPermits.release())
        .compose(user -> user.isPresent() ? succeededFuture(user) : verifyWithNewKeys(token))
        .map(user -> user.orElseThrow(JwtVerifier::badSignature));
  }

  /**
   * Returns a quick test of whether an accepted token has since expired, or may have lost its key.
   */
  BooleanSupplier validityOf(String token) {
    long expiresAt = TokenClaims.expiryOf(token).toEpochMilli();
    int revocations = revocations();
    return () -> System.currentTimeMillis() < expiresAt && revocations() == revocations;
  }

  /** These tokens have separate permits, so that a hung provider does not block all the others. */
  private Future<Optional<String>> verifyWithNewKeys(String token) {
    if (!keyWaitPermits.tryAcquire()) {
      return failedFuture(
          new UnavailableException("Too many tokens are waiting for their issuer's keys."));
    }
    var fetched = requireNonNull(jwks).refresh().toCompletionStage();
    var here = Future.fromCompletionStage(fetched, Vertx.currentContext());
    var unavailable = new UnavailableException("The keys of the token's issuer cannot be fetched.");
    return Timeouts.within(KEY_FETCH_TIMEOUT, here)
        .compose(current -> verifyOnWorker(token), failure -> failedFuture(unavailable))
        .andThen(ended -> keyWaitPermits.release());
  }

  private Future<Optional<String>> verifyOnWorker(String token) {
    return workers.executeBlocking(() -> verifyAndCache(token), false);
  }

  private Optional<String> verifyAndCache(String token) {
    int revocations = revocations();
    Optional<TokenClaims> claims = verifier.verify(token);
    claims.ifPresent(good -> cache.put(tailOf(token), new Entry(token, good, revocations)));
    return claims.map(TokenClaims::user);
  }

  /** The cache key. The signature's end tells tokens apart, and is much quicker to hash. */
  private static String tailOf(String token) {
    return token.substring(Math.max(0, token.length() - TAIL_CHARS));
  }

  private int revocations() {
    return localRevocations.get() + (jwks == null ? 0 : jwks.revocations());
  }
}
