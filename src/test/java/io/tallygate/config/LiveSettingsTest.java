package io.tallygate.config;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.tallygate.testing.TokenSigner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class LiveSettingsTest {
  @TempDir Path folder;

  private final Map<String, String> env = new HashMap<>();

  @Test
  void aSwapOfKubernetesDataLinkIsFollowed() throws IOException {
    mountSecret("https://chat.example/first");
    Path file = Files.createSymbolicLink(folder.resolve("hook"), Path.of("..data/hook"));
    var live = LiveSettings.load(Map.of("TALLYGATE_SUMMARY_WEBHOOK_URL_FILE", file.toString()));

    mountSecret("https://chat.example/second");

    assertThat(reloadTwice(live).summaryWebhook())
        .hasValue(new Secret("https://chat.example/second"));
  }

  @Test
  void aKeyThatIsStillBeingWrittenIsNeverUsed() throws IOException {
    write("SERVICE_KEYS_FILE", "old");
    var live = LiveSettings.load(env);

    write("SERVICE_KEYS_FILE", "n");
    assertThat(live.reload().serviceKeys()).containsExactly(new Secret("old"));
    write("SERVICE_KEYS_FILE", "new");
    assertThat(live.reload().serviceKeys()).containsExactly(new Secret("old"));
    assertThat(live.reload().serviceKeys()).containsExactly(new Secret("new"));
  }

  @Test
  void aBrokenFileKeepsItsValueIsLoggedOnceAndBlocksNoOtherFile() throws IOException {
    write("POSTGRES_URL_FILE", "postgresql://app:hunter1@db");
    write("ADMIN_KEYS_FILE", "old");
    var live = LiveSettings.load(env);
    var logged = new ListAppender<ILoggingEvent>();
    var logger = (Logger) LoggerFactory.getLogger(ReloadableValue.class);
    logged.start();
    logger.setLevel(Level.WARN);
    logger.addAppender(logged);
    try {
      write("POSTGRES_URL_FILE", "postgre:hunter2");
      write("ADMIN_KEYS_FILE", "new");
      reloadTwice(live);

      assertThat(reloadTwice(live).requirePostgres().password().reveal()).isEqualTo("hunter1");
      assertThat(live.get().adminKeys()).containsExactly(new Secret("new"));
      assertThat(logged.list)
          .singleElement()
          .extracting(ILoggingEvent::getFormattedMessage)
          .asString()
          .contains("TALLYGATE_POSTGRES_URL_FILE")
          .doesNotContain("hunter");
    } finally {
      logger.detachAppender(logged);
      logger.setLevel(null);
    }
  }

  @Test
  void eitherPostgresUrlIsReloadedWhileTheFileOfTheOtherIsBroken() throws IOException {
    write("POSTGRES_URL_FILE", "postgresql://app:first@db");
    write("POSTGRES_REPLICA_URL_FILE", "postgresql://app:first@standby?sslmode=require");
    var live = LiveSettings.load(env);

    write("POSTGRES_URL_FILE", "postgresql://app:second@db");
    write("POSTGRES_REPLICA_URL_FILE", "broken");
    PostgresSettings postgres = reloadTwice(live).requirePostgres();
    assertThat(postgres.password().reveal()).isEqualTo("second");
    assertThat(postgres.replica().tls().mode()).isEqualTo("require");

    write("POSTGRES_URL_FILE", "broken");
    write("POSTGRES_REPLICA_URL_FILE", "postgresql://app:third@standby");
    postgres = reloadTwice(live).requirePostgres();
    assertThat(postgres.password().reveal()).isEqualTo("second");
    assertThat(postgres.replica().password().reveal()).isEqualTo("third");
    assertThat(postgres.toString()).doesNotContain("third");
  }

  @Test
  void devIgnoresAReplicaInTheSettingsFile() throws IOException {
    write("CONFIG", "postgres: { url: 'postgresql://db', replicaUrl: 'postgresql://standby' }");

    assertThat(reloadTwice(LiveSettings.load(env)).requirePostgres().replica()).isNotNull();
    assertThat(reloadTwice(LiveSettings.loadForDev(env, Map.of())).requirePostgres().replica())
        .isNull();
  }

  @Test
  void aPemFileThatIsCutShortEmptyOrGoneKeepsItsKeys() throws IOException {
    String pem = TokenSigner.ec("a").publicPem() + TokenSigner.ec("b").publicPem();
    Path keys = Files.writeString(folder.resolve("keys.pem"), pem);
    write("CONFIG", "jwt: { issuer: a, audience: b, publicKeyFiles: '" + keys + "' }");
    var live = LiveSettings.load(env);

    Files.writeString(keys, pem.substring(0, pem.length() - 40));
    assertThat(reloadTwice(live).jwt().publicKeys()).hasSize(2);
    Files.writeString(keys, "");
    assertThat(reloadTwice(live).jwt().publicKeys()).hasSize(2);
    Files.delete(keys);
    assertThat(reloadTwice(live).jwt().publicKeys()).hasSize(2);
  }

  @Test
  void aKeyFileThatTheSettingsFileNamesIsReloaded() throws IOException {
    Path keys = Files.writeString(folder.resolve("keys"), "old");
    write("CONFIG", "serviceKeysFile: '" + keys + "'");
    var live = LiveSettings.load(env);

    Files.writeString(keys, "new");

    assertThat(reloadTwice(live).serviceKeys()).containsExactly(new Secret("new"));
  }

  @Test
  void theSettingsFileIsReadOnlyOnce() throws IOException {
    write("CONFIG", "serviceKeys: old");
    var live = LiveSettings.load(env);
    Settings first = live.get();

    write("CONFIG", "serviceKeys: new");

    assertThat(reloadTwice(live)).isEqualTo(first);
  }

  /** A change takes effect only when two reads in a row agree on it. */
  private static Settings reloadTwice(LiveSettings live) {
    live.reload();
    return live.reload();
  }

  private void write(String variable, String content) throws IOException {
    env.put(
        "TALLYGATE_" + variable, Files.writeString(folder.resolve(variable), content).toString());
  }

  /** Like the kubelet, writes a new folder and then atomically points the link at it. */
  private void mountSecret(String content) throws IOException {
    Path version = Files.createTempDirectory(folder, "version");
    Files.writeString(version.resolve("hook"), content);
    Path link = Files.createSymbolicLink(folder.resolve("..data_tmp"), version.getFileName());
    Files.move(link, folder.resolve("..data"), ATOMIC_MOVE);
  }
}
