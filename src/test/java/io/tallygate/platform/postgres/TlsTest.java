package io.tallygate.platform.postgres;

import static io.tallygate.platform.postgres.TestDatabase.LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.app.dev.Loopback;
import io.tallygate.app.dev.Programs;
import io.tallygate.testing.Certificate;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.TestPooler;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The parameters of hosted stores' URLs. A start uses both clients, because migrations use JDBC.
 */
@Tag("slow")
class TlsTest {
  private static final String ENCRYPTED =
      "SELECT ssl FROM pg_stat_ssl, pg_sleep(0.05) WHERE pid = pg_backend_pid()";
  private static final String BOUND = "?sslmode=require&channel_binding=require";
  private static final Certificate FIRST = Certificate.create();
  private static final Certificate SECOND = Certificate.create();

  @AutoClose private static final TestPostgres POSTGRES = TestPostgres.start();

  @BeforeAll
  static void createRoles() {
    for (String role : new String[] {"encrypted", "plain", "trusted", "cleartext", "limited"}) {
      POSTGRES.sql().run("CREATE ROLE " + role + " LOGIN PASSWORD 'secret'");
      POSTGRES.sql().run("CREATE DATABASE " + role + " OWNER " + role);
    }
    POSTGRES.setAccessRules(
        """
        host      all postgres          all scram-sha-256
        hostssl   all encrypted,limited all scram-sha-256
        hostnossl all plain             all scram-sha-256
        hostssl   all trusted           all trust
        hostssl   all cleartext         all password
        """);
  }

  @BeforeEach
  void presentTheFirstCertificate() {
    POSTGRES.useCertificate(FIRST);
  }

  @ParameterizedTest
  @CsvSource({
    "encrypted, '', true",
    "encrypted, ?sslmode=allow, true",
    "encrypted, ?sslmode=require&channel_binding=require, true",
    "encrypted, ?sslmode=verify-full&channel_binding=require&sslrootcert=CA, true",
    "encrypted, ?ssl=true&connect_timeout=10&target_session_attrs=read-write&pgbouncer=true, true",
    "plain, '', false"
  })
  void itServesWithTheTransportThatTheServerTakes(String role, String query, String encrypted) {
    try (var database =
        new TestDatabase(url(role) + query.replace("CA", FIRST.file().toString())).start()) {
      assertThat(database.ask(ENCRYPTED)).isEqualTo(encrypted);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"trusted", "cleartext"})
  void aLoginThatCannotBeBoundIsRefused(String role) {
    try (var database = new TestDatabase(url(role) + BOUND)) {
      assertThatThrownBy(database::start)
          .hasCauseInstanceOf(MisconfiguredException.class)
          .message()
          .containsIgnoringCase("channel binding");
    }
  }

  @Test
  void aDirectHandshakeReachesAProxyThatEndsTheTlsAndSoCannotBeBound() throws IOException {
    int port = Loopback.freePort();
    Process proxy = startProxy(port);
    String url = url("plain").replace(":" + POSTGRES.port(), ":" + port) + "?sslnegotiation=direct";
    try (var unbound = new TestDatabase(url + "&channel_binding=disable").start();
        var bound = new TestDatabase(url + "&channel_binding=require")) {
      assertThat(unbound.ask("SELECT 1")).isEqualTo("1");
      assertThatThrownBy(bound::start)
          .hasCauseInstanceOf(MisconfiguredException.class)
          .message()
          .containsIgnoringCase("channel binding");
    } finally {
      proxy.destroyForcibly();
    }
  }

  @Test
  void theBoundCertificateIsTheOnlyOneTrusted() throws Exception {
    var settings = TestDatabase.settings(url("encrypted") + BOUND);
    var trust =
        ChannelBindingVerifier.of(settings, settings.hosts().get(0)).getTrustManagerFactory(null);
    var manager = (X509TrustManager) trust.getTrustManagers()[0];

    manager.checkServerTrusted(chain(FIRST), "RSA");
    assertThatThrownBy(() -> manager.checkServerTrusted(chain(SECOND), "RSA"))
        .isInstanceOf(CertificateException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"?sslrootcert=system", "?sslrootcert=system&channel_binding=require"})
  void theSystemsCertificatesDoNotCoverASelfSignedOne(String query) {
    String url = url("encrypted") + query;
    try (var database = new TestDatabase(url)) {
      assertThatThrownBy(() -> database.await(Database::require))
          .message()
          .containsAnyOf("SSL", "certif");
    }
    assertThatThrownBy(() -> Jdbc.connect(TestDatabase.settings(url), LIMIT))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("certif");
  }

  @ParameterizedTest
  @ValueSource(strings = {"prefer", "require"})
  void newConnectionsTrustARenewedCertificate(String binding) throws IOException {
    Path caFile = Files.copy(FIRST.file(), Cleanup.temporaryFolder().resolve("ca.pem"));
    String query = "?sslmode=verify-full&sslrootcert=" + caFile + "&channel_binding=" + binding;
    try (var database =
        new TestDatabase(url("encrypted") + query + "&connect_timeout=20").start()) {
      Files.copy(SECOND.file(), caFile, StandardCopyOption.REPLACE_EXISTING);
      POSTGRES.useCertificate(SECOND);

      assertThat(Concurrently.run(4, n -> database.ask(ENCRYPTED))).containsOnly("true");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "?sslmode=allow", BOUND})
  void aFullServerIsAnOutage(String query) {
    POSTGRES.sql().run("ALTER ROLE limited CONNECTION LIMIT 0");
    try (var database = new TestDatabase(url("limited") + query)) {
      assertThatThrownBy(() -> database.await(Database::start))
          .cause()
          .isNotInstanceOf(MisconfiguredException.class);
      database.awaitDown("too many connections");

      POSTGRES.sql().run("ALTER ROLE limited CONNECTION LIMIT -1");

      database.awaitAnswer(ENCRYPTED, "true");
    }
  }

  @Test
  void aServerThatTakesNoLoginsForNowIsAnOutage() throws SQLException {
    try (var server = TestPostgres.start();
        var session = server.sql().connect();
        var database = new TestDatabase(server.url())) {
      server.useCertificate(FIRST);
      server.setAccessRules("hostssl all all all scram-sha-256");
      // A shutdown that waits for a session answers logins as a start does, and lasts.
      server.process().orElseThrow().destroy();

      assertThatThrownBy(() -> database.await(Database::start))
          .cause()
          .isNotInstanceOf(MisconfiguredException.class);
      database.awaitDown("57P03");
      assertThat(session.isValid(5)).isTrue();
    }
  }

  @Test
  void aHostMayHaveAnUnderscoreAndIsStillVerified() throws IOException {
    Path folder = Cleanup.temporaryFolder();
    Path hosts =
        Files.writeString(folder.resolve("hosts"), Loopback.HOST + " db_1 db_2 localhost\n");
    // keytool refuses such a name.
    String create = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=db_1 -keyout key -out ca";
    ChildProcess.run(new ProcessBuilder("sh", "-c", create).directory(folder.toFile()), LIMIT);
    POSTGRES.useCertificate(new Certificate(folder.resolve("ca"), folder.resolve("key")));
    String url =
        url("encrypted")
            + "?connect_timeout=20&sslmode=verify-full&sslrootcert="
            + folder.resolve("ca");

    assertThat(migrate(url.replace(Loopback.HOST, "db_1"), hosts).out())
        .contains("The schema is up to date.");
    assertThat(migrate(url.replace(Loopback.HOST, "db_2"), hosts).err())
        .contains("db_2 could not be verified");
  }

  private static ChildProcess.Result migrate(String url, Path hosts) {
    return GatewayProcess.of(url, null)
        .jvmFlags("-Djdk.net.hosts.file=" + hosts, "-Dvertx.disableDnsResolver=true")
        .run("migrate");
  }

  /** PostgreSQL itself takes a direct handshake only from version 17. */
  private static Process startProxy(int port) throws IOException {
    Path folder = Cleanup.temporaryFolder();
    Files.writeString(
        folder.resolve("pem"), Files.readString(FIRST.file()) + Files.readString(FIRST.keyFile()));
    String config =
        """
        listen postgres
          maxconn 50
          timeout connect 5s
          timeout client 1m
          timeout server 1m
          bind %s:%d ssl crt pem alpn postgresql
          server postgres %s:%d
        """;
    Files.writeString(
        folder.resolve("config"),
        config.formatted(Loopback.HOST, port, Loopback.HOST, POSTGRES.port()));
    var haproxy =
        Programs.find("haproxy").orElseThrow(() -> new AssertionError("Found no haproxy"));
    Process proxy =
        ChildProcess.start(
            new ProcessBuilder(haproxy.toString(), "-q", "-n", "100", "-f", "config")
                .directory(folder.toFile()));
    Waiting.until("HAProxy listens", LIMIT, () -> TestPooler.listens(port));
    return proxy;
  }

  private static X509Certificate[] chain(Certificate certificate)
      throws IOException, CertificateException {
    try (var in = Files.newInputStream(certificate.file())) {
      return new X509Certificate[] {
        (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in)
      };
    }
  }

  private static String url(String role) {
    return POSTGRES.url(role, "secret", role);
  }
}
