package io.tallygate.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.app.dev.Loopback;
import io.tallygate.testing.Certificate;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.RawSockets;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.TestPostgres;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.TokenSigner;
import io.tallygate.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Secret files that change under a running gateway. */
@Tag("slow")
@RunsInBackground
class RotationTest {
  private static final Duration LIMIT = Duration.ofSeconds(30);

  @TempDir Path folder;

  @Test
  void credentialsOfCallersAndStoresAreReplacedWithoutARestart() throws IOException {
    try (var postgres = TestPostgres.start();
        var redis = TestRedis.start();
        var gateway = GatewayProcess.of(null, null)) {
      postgres.sql().run("CREATE ROLE app LOGIN PASSWORD 'hunter1'");
      postgres.sql().run("CREATE DATABASE app OWNER app");
      redis.command("ACL", "SETUSER", "app", "on", ">hunter1", "~*", "&*", "+@all");
      TokenSigner oldPair = TokenSigner.ec("old");
      TokenSigner newPair = TokenSigner.ec("new");
      writeSecrets("hunter1", oldPair, postgres, redis);
      Client client = readingSecrets(gateway).start().client();
      Client oldUser = client.withBearer(signer("hunter1").token("ada"));
      Client oldPairsUser = client.withBearer(oldPair.token("ada"));
      assertThat(oldUser.read("1").status()).isEqualTo(200);
      assertThat(oldPairsUser.read("1").status()).isEqualTo(200);

      writeSecrets("hunter2", newPair, postgres, redis);
      postgres.sql().run("ALTER ROLE app PASSWORD 'hunter2'");
      redis.command("ACL", "SETUSER", "app", "resetpass", ">hunter2");

      Client service = client.withBearer("service-key-of-hunter2");
      Client admin = client.withBearer("admin-key-of-hunter2");
      Waiting.until(
          "the files are read",
          LIMIT,
          () ->
              service.read("1").status() == 200
                  && admin.status().status() == 200
                  && oldUser.read("1").status() == 401
                  && oldPairsUser.read("1").status() == 401);
      assertThat(client.withBearer("service-key-of-hunter1").read("1").status()).isEqualTo(401);
      assertThat(client.withBearer("admin-key-of-hunter1").status().status()).isEqualTo(401);
      assertThat(client.withBearer(signer("hunter2").token("bo")).read("1").status())
          .isEqualTo(200);
      assertThat(client.withBearer(newPair.token("bo")).read("1").status()).isEqualTo(200);

      postgres
          .sql()
          .run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'app'");
      redis.command("CLIENT", "KILL", "USER", "app");
      Waiting.until(
          "both stores are reached with the new passwords",
          LIMIT,
          () -> {
            var reply = service.durable().react("1", "like", "ada");
            return reply.status() == 200 && !reply.body().containsKey("degraded");
          });
      assertThat(gateway.log()).doesNotContain("hunter");
    }
  }

  @Test
  void aRenewedCertificateIsServedOnceItsKeyIsThereToo() throws IOException {
    var old = Certificate.create();
    var renewed = Certificate.create();
    Path certificate = Files.copy(old.file(), folder.resolve("certificate"));
    Path key = Files.copy(old.keyFile(), folder.resolve("key"));
    String config = "eventLoops: 2\nhttp: { tls: { certificateFile: '%s', keyFile: '%s' } }";
    try (var gateway = GatewayProcess.of(TestServers.newDatabase(), null)) {
      gateway.config(config.formatted(certificate, key)).start();

      Files.copy(renewed.file(), certificate, REPLACE_EXISTING);
      Waiting.until("it objects", LIMIT, () -> gateway.log().contains("does not belong"));
      assertThat(serves(gateway, old)).isTrue();

      Files.copy(renewed.keyFile(), key, REPLACE_EXISTING);
      Waiting.until("the new one is served", LIMIT, () -> serves(gateway, renewed));
      assertThat(serves(gateway, renewed)).as("the other event loop").isTrue();
      assertThat(serves(gateway, old)).isFalse();
      assertThat(gateway.log()).containsOnlyOnce("does not belong");
    }
  }

  private static boolean serves(GatewayProcess gateway, Certificate certificate)
      throws IOException {
    try {
      return RawSockets.get(RawSockets.trusting(certificate), gateway.port(), "/health/ready")
          .startsWith("HTTP/1.1 200");
    } catch (SSLException untrusted) {
      return false;
    }
  }

  private GatewayProcess readingSecrets(GatewayProcess gateway) {
    for (String name :
        new String[] {"POSTGRES_URL", "REDIS_URL", "SERVICE_KEYS", "ADMIN_KEYS", "JWT_SECRET"}) {
      gateway
          .setting("TALLYGATE_" + name, null)
          .setting("TALLYGATE_" + name + "_FILE", folder.resolve(name).toString());
    }
    return gateway.config(
        "jwt: { publicKeyFiles: '%s', issuer: '%s', audience: %s }"
            .formatted(folder.resolve("keys.pem"), TokenSigner.ISSUER, TokenSigner.AUDIENCE));
  }

  private void writeSecrets(String word, TokenSigner pair, TestPostgres postgres, TestRedis redis)
      throws IOException {
    Files.writeString(
        folder.resolve("POSTGRES_URL"),
        "postgresql://app:" + word + "@" + Loopback.HOST + ":" + postgres.port() + "/app");
    Files.writeString(folder.resolve("REDIS_URL"), "redis://app:" + word + "@" + redis.address());
    Files.writeString(folder.resolve("SERVICE_KEYS"), "service-key-of-" + word);
    Files.writeString(folder.resolve("ADMIN_KEYS"), "admin-key-of-" + word);
    Files.writeString(folder.resolve("JWT_SECRET"), word.repeat(5));
    Files.writeString(folder.resolve("keys.pem"), pair.publicPem());
  }

  private static TokenSigner signer(String word) {
    return TokenSigner.secret(word.repeat(5).getBytes(UTF_8));
  }
}
