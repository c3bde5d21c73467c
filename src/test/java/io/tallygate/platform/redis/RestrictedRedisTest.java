package io.tallygate.platform.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.app.dev.Loopback;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.GatewayStatus;
import io.tallygate.testing.ImportExportFixture;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.ReconcileJobs;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestRedis;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.TokenSigner;
import io.tallygate.testing.Waiting;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** One gateway on a Redis whose provider restricts it in one way after another. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
@RunsInBackground
class RestrictedRedisTest {
  private static final String CONFIG =
      "types: { post: { like: { kind: reaction, write: users }, view: { kind: tally }, stock: { kind: exact } } }";
  private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"");
  private static final Duration LIMIT = Duration.ofSeconds(60);

  private final Sql sql = new Sql(TestServers.newDatabase());
  private final TestRedis redis = TestRedis.start("user app on >secret ~* +@all");
  private final Path urlFile = ImportExportFixture.file(url("secret"));
  private final GatewayProcess gateway =
      GatewayProcess.of(sql.url(), null)
          .config(CONFIG)
          .setting("TALLYGATE_REDIS_URL_FILE", urlFile.toString())
          .setting("TALLYGATE_JWT_SECRET", TokenSigner.SECRET)
          .jvmFlags(ProductLog.FLAG)
          .start();
  private final Client client = gateway.client();

  @BeforeEach
  void liftRestrictions() {
    redis.command("ACL", "SETUSER", "app", "+@all");
    redis.command("CONFIG", "SET", "maxmemory", 0, "maxmemory-policy", "noeviction");
    GatewayStatus.awaitCacheInUse(client, "any");
  }

  @AfterAll
  void stop() {
    gateway.close();
    redis.close();
  }

  @ParameterizedTest
  @CsvSource({"-@dangerous, 'info'", "-xadd, XADD", "-@scripting, 'evalsha'"})
  void aUserWithoutTheRightsIsDownWithItsCause(String rule, String cause) {
    redis.command("ACL", "SETUSER", "app", rule);

    GatewayStatus.awaitRedisDown(client, cause);

    assertThat(GatewayStatus.isDegraded(client.react("denied", "like", rule))).isTrue();
    assertThat(gateway.log()).doesNotContain("\tat ");
  }

  @Test
  void anAllkeysPolicyIsRefusedByNameAndItsBacklogIsStillStored() throws SQLException {
    client.read("evictable");
    try (var lock = StoreBackdoor.blockWrites(sql)) {
      client.react("evictable", "like", "ada");
      lock.awaitWaiter();
      redis.command("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
      GatewayStatus.awaitRedisDown(client, "allkeys-lru");
    }

    client.awaitDrained();
    assertThat(client.read("evictable").count("like")).isOne();
  }

  @Test
  void aFullRedisThatEvictsNothingIsUsedAgain() {
    long empty = usedMemory();
    var likes =
        IntStream.range(0, 8000)
            .mapToObj(n -> BulkLikes.like(client, "filler-" + n, "a".repeat(190)));
    BulkLikes.send(client, likes.toList());
    client.awaitDrained();

    redis.command("CONFIG", "SET", "maxmemory", (empty + usedMemory()) / 2);

    Waiting.until(
        "targets are dropped", LIMIT, () -> Long.parseLong(redis.command("DBSIZE")) < 4000);
    GatewayStatus.awaitCacheInUse(client, "filler-1");
    assertThat(client.read("filler-1").count("like")).isOne();
  }

  /** A proxy keeps its clients' connections open through a failover, as this does. */
  @Test
  void aFailoverThatBreaksNoConnectionStartsANewEpoch() {
    String epoch = "SELECT epoch FROM tallygate.partitions";
    long before = sql.number(epoch);

    try (var connection = new Jedis(URI.create(redis.url()))) {
      var both = connection.multi();
      both.sendCommand(
          Protocol.Command.REPLICAOF, Loopback.HOST, Integer.toString(Loopback.freePort()));
      both.sendCommand(Protocol.Command.REPLICAOF, "NO", "ONE");
      both.exec();
    }

    Waiting.until("there is a new epoch", LIMIT, () -> sql.number(epoch) > before);
  }

  @Test
  void aRotatedPasswordIsReadFromItsFile() throws IOException {
    redis.command("ACL", "SETUSER", "app", "resetpass", ">rotated");
    redis.command("CLIENT", "KILL", "USER", "app");
    GatewayStatus.awaitRedisDown(client, "WRONGPASS");

    Files.writeString(urlFile, url("rotated"));

    GatewayStatus.awaitCacheInUse(client, "any");
  }

  @Test
  void aChangedDatabaseNumberWaitsForARestart() throws IOException {
    String before = Files.readString(urlFile);
    Files.writeString(urlFile, before + "/5");
    Waiting.until("the gateway says so", LIMIT, () -> gateway.log().contains("takes a restart"));

    redis.command("CLIENT", "KILL", "USER", "app");
    GatewayStatus.awaitCacheInUse(client, "any");

    assertThat(redis.command("INFO", "keyspace")).doesNotContain("db5:");
    Files.writeString(urlFile, before);
  }

  @Test
  void scriptsAskNothingOfTheServerAndDeclareEveryKey() throws IOException {
    var inScripts = new HashSet<String>();
    List<String> declared = List.of();
    for (String line : monitor(this::useEveryScript)) {
      List<String> words = QUOTED.matcher(line).results().map(word -> word.group(1)).toList();
      if (line.contains(" lua] ")) {
        inScripts.add(words.get(0));
        assertThat(declared)
            .containsAll(words.stream().filter(word -> word.startsWith("tallygate:")).toList());
      } else if (words.get(0).matches("(?i)eval(sha)?")) {
        declared = words.subList(3, 3 + Integer.parseInt(words.get(2)));
      }
    }

    assertThat(inScripts)
        .contains("XADD", "XACK", "PSETEX", "BITOP", "GETRANGE", "HSCAN")
        .doesNotContain("INFO", "TIME", "SCAN");
  }

  private void useEveryScript() {
    client.withBearer(TokenSigner.SHARED.token("ada")).react("watched", "like", null);
    client.add("watched", "stock", 1, "k");
    BulkLikes.byFans(client, "watched", 0, 300);
    client.awaitDrained();
    redis.command("DEL", redis.command("KEYS", "*:t:*:watched"));
    BulkLikes.byFans(client, "watched", 300, 4800);
    Waiting.until(
        "a reader fetches a block of the target's Bloom filter",
        LIMIT,
        () ->
            client.read("watched", "stranger-" + System.nanoTime()).mine().isEmpty()
                && redis.command("INFO", "commandstats").contains("getrange"));
    ReconcileJobs.run(client);
    ReconcileJobs.awaitDone(
        client, client.admin("DELETE", "/admin/users/ada").headers().get("Location"));
  }

  /** Returns the commands that Redis runs during the work. */
  private List<String> monitor(Runnable work) throws IOException {
    try (var socket = new Socket(Loopback.address(redis.port()).getAddress(), redis.port())) {
      var lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      socket.getOutputStream().write("MONITOR\r\n".getBytes(UTF_8));
      assertThat(lines.readLine()).isEqualTo("+OK");
      work.run();
      redis.command("ECHO", "the-end");
      return lines.lines().takeWhile(line -> !line.contains("the-end")).toList();
    }
  }

  private long usedMemory() {
    return RedisServerInfo.parse(redis.command("INFO")).usedMemory();
  }

  private String url(String password) {
    return "redis://app:" + password + "@" + redis.address();
  }
}
