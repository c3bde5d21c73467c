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
 * The keys that an identity provider publishes. A failed fetch leaves the known ones in use.
 *
 * <p>Nimbus's own key source fetches on the thread that verifies, where a provider that hangs would
 * hold up the tokens of known keys too. Safe from any thread.
 */
final class JwksClient {
  /** However many unknown keys are asked for, fetches start at least this far apart. */
  private static final Duration FETCH_GAP = Duration.ofSeconds(5);

  private static final int TIMEOUT_MILLIS = 3000;
  private static final int MAX_BYTES = 512 * 1024;

  private final URI url;
  private final long gapNanos;
  private final WorkerExecutor fetcher;
  private final ResourceRetriever retriever =
      new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES);
  private final OutageLog outage = new OutageLog("jwt.jwksUrl");
  private final AtomicInteger withdrawals = new AtomicInteger();
  private volatile JWKSet known = new JWKSet();
  private Future<Void> latestFetch;
  private long latestStartNanos;

  /** Starts the first fetch, and does not wait for it. */
  JwksClient(Vertx vertx, URI url, Duration refresh) {
    this.url = url;
    this.gapNanos = Comparators.min(FETCH_GAP, refresh.dividedBy(2)).toNanos();
    this.fetcher = vertx.createSharedWorkerExecutor("tallygate-jwks", 1);
    this.latestStartNanos = System.nanoTime();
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

  /** Fetches, unless a fetch is under way or was just made, and ends as the latest fetch does. */
  synchronized Future<Void> refresh() {
    if (latestFetch.isComplete() && System.nanoTime() - latestStartNanos >= gapNanos) {
      latestStartNanos = System.nanoTime();
      latestFetch = fetch();
    }
    return latestFetch;
  }

  /** How often the provider has taken keys back. */
  int withdrawals() {
    return withdrawals.get();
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
      withdrawals.incrementAndGet();
    }
    return fetched;
  }
}
