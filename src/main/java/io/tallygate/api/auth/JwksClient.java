package io.tallygate.api.auth;

import com.google.common.collect.Comparators;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyConverter;
import com.nimbusds.jose.jwk.OctetKeyPair;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.ResourceRetriever;
import io.tallygate.platform.async.OutageLog;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.io.IOException;
import java.net.URI;
import java.security.Key;
import java.security.PublicKey;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Fetches the keys that an identity provider publishes. After a failure, the old keys stay in use.
 *
 * <p>Nimbus's own key source fetches on the verifying thread, so a provider that hangs would also
 * block the tokens of known keys. Safe from any thread.
 */
final class JwksClient {
  /** Tokens with unknown keys cause a fetch, but no more often than this. */
  private static final Duration MIN_FETCH_INTERVAL = Duration.ofSeconds(5);

  private static final int TIMEOUT_MILLIS = 3000;
  private static final int MAX_BYTES = 512 * 1024;

  private final URI url;
  private final long minIntervalNanos;
  private final WorkerExecutor fetcher;
  private final ResourceRetriever retriever =
      new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES);
  private final OutageLog outage = new OutageLog("jwt.jwksUrl");
  private final AtomicInteger revocations = new AtomicInteger();
  private volatile JWKSet known = new JWKSet();
  private Future<Void> latestFetch;
  private long latestStartNanos = System.nanoTime();

  /** Starts the first fetch, and does not wait for it. */
  JwksClient(Vertx vertx, URI url, Duration refresh) {
    this.url = url;
    this.minIntervalNanos = Comparators.min(MIN_FETCH_INTERVAL, refresh.dividedBy(2)).toNanos();
    this.fetcher = vertx.createSharedWorkerExecutor("tallygate-jwks", 1);
    this.latestFetch = fetch();
    vertx.setPeriodic(refresh.toMillis(), timer -> refresh());
  }

  /** Returns the known keys that could have signed a token with this header. */
  List<Key> keysFor(JWSHeader header) {
    List<JWK> matches = new JWKSelector(JWKMatcher.forJWSHeader(header)).select(known);
    return matches.stream().flatMap(JwksClient::publicKeys).toList();
  }

  private static Stream<Key> publicKeys(JWK key) {
    return key instanceof OctetKeyPair edwards
        ? EdDsaVerifier.publicKey(edwards).stream().map(Key.class::cast)
        : KeyConverter.toJavaKeys(List.of(key)).stream().filter(PublicKey.class::isInstance);
  }

  /** Starts a fetch, unless one is running or was just made. Returns the latest fetch. */
  synchronized Future<Void> refresh() {
    if (latestFetch.isComplete() && System.nanoTime() - latestStartNanos >= minIntervalNanos) {
      latestStartNanos = System.nanoTime();
      latestFetch = fetch();
    }
    return latestFetch;
  }

  /** How many fetches have found that the provider removed a key. */
  int revocations() {
    return revocations.get();
  }

  private Future<Void> fetch() {
    return fetcher
        .executeBlocking(this::download, false)
        .onSuccess(keys -> outage.ended())
        .onFailure(outage::began)
        .mapEmpty();
  }

  private JWKSet download() throws IOException, ParseException {
    JWKSet before = known;
    JWKSet fetched = JWKSet.parse(retriever.retrieveResource(url.toURL()).getContent());
    known = fetched;
    if (!fetched.getKeys().containsAll(before.getKeys())) {
      revocations.incrementAndGet();
    }
    return fetched;
  }
}
