package io.tallygate.platform.postgres;

import com.google.common.base.Suppliers;
import io.vertx.core.net.TrustOptions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.function.Supplier;
import javax.net.ssl.TrustManagerFactory;

/** The JVM's trusted certificates. The PostgreSQL client does not use them by default. */
final class JvmTrustStore {
  /** The first call blocks. */
  static final Supplier<TrustOptions> OPTIONS = Suppliers.memoize(JvmTrustStore::load);

  private JvmTrustStore() {}

  private static TrustOptions load() {
    try {
      var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init((KeyStore) null);
      return TrustOptions.wrap(factory);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
