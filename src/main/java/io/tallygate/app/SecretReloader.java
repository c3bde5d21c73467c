package io.tallygate.app;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.api.auth.TokenCache;
import io.tallygate.config.HttpSettings;
import io.tallygate.config.LiveSettings;
import io.tallygate.config.Settings;
import io.tallygate.platform.async.OutageLog;
import io.tallygate.platform.http.Listener;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the secret files read again, and hands what changed to the two parts that keep a form of
 * their own. All others ask the {@link LiveSettings} at each use.
 */
final class SecretReloader {
  private static final Logger log = LoggerFactory.getLogger(SecretReloader.class);
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final Vertx vertx;
  private final LiveSettings settings;
  private final TokenCache tokens;
  private final Listener listener;

  SecretReloader(Vertx vertx, LiveSettings settings, TokenCache tokens, Listener listener) {
    this.vertx = vertx;
    this.settings = settings;
    this.tokens = tokens;
    this.listener = listener;
  }

  /** A routine's step. */
  Future<Duration> step() {
    Settings before = settings.get();
    return vertx
        .executeBlocking(settings::reload, false)
        .compose(after -> apply(before, after))
        .map(INTERVAL);
  }

  private Future<Void> apply(Settings before, Settings after) {
    if (!after.jwt().equals(before.jwt())) {
      tokens.useKeysOf(after.jwt());
    }
    HttpSettings.Tls tls = after.http().tls();
    if (tls == null || tls.equals(before.http().tls())) {
      return succeededFuture();
    }
    return listener
        .useCertificate(tls)
        .onFailure(cause -> log.warn("Keeping the last certificate: {}", OutageLog.describe(cause)))
        .otherwiseEmpty();
  }
}
