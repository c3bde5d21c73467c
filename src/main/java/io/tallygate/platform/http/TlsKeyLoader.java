package io.tallygate.platform.http;

import io.tallygate.config.HttpSettings;
import io.tallygate.config.SettingsException;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import javax.net.ssl.X509KeyManager;

/** Turns a listener's PEM files into options for Vert.x. */
final class TlsKeyLoader {
  private TlsKeyLoader() {}

  static PemKeyCertOptions load(HttpSettings.Tls tls) {
    return new PemKeyCertOptions()
        .setCertValue(Buffer.buffer(tls.certificates()))
        .setKeyValue(Buffer.buffer(tls.key().reveal()));
  }

  /**
   * Throws a {@link SettingsException} unless the key belongs to the certificate. Vert.x would
   * accept any pair, and then fail every handshake. This method blocks.
   */
  static PemKeyCertOptions loadAndVerify(Vertx vertx, HttpSettings.Tls tls) {
    PemKeyCertOptions pem = load(tls);
    boolean isPair;
    try {
      KeyStore store = pem.loadKeyStore(vertx);
      String alias = store.aliases().nextElement();
      X509KeyManager keys = (X509KeyManager) pem.getKeyManagerFactory(vertx).getKeyManagers()[0];
      isPair = isPair(keys.getPrivateKey(alias), store.getCertificate(alias).getPublicKey());
    } catch (Exception damaged) {
      throw new SettingsException(
          "http.tls: the certificate or the key is damaged, or they are of different kinds");
    }
    if (!isPair) {
      throw new SettingsException("http.tls: the key does not belong to the first certificate");
    }
    return pem;
  }

  private static boolean isPair(PrivateKey key, PublicKey certified)
      throws GeneralSecurityException {
    var signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    try {
      return signature.verify(signed);
    } catch (SignatureException ofAnotherLength) {
      return false;
    }
  }
}
