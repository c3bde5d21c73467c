package io.tallygate.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.ProductLog;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.TestServers;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Creates the schema, and changes the settings of a database that already has data. */
@Tag("slow")
@RunsInBackground
class MigrateTest {
  private final String postgresUrl = TestServers.newDatabase();
  private final String redisUrl = TestServers.newRedis();
  private final GatewayProcess gateway =
      GatewayProcess.of(postgresUrl, redisUrl).jvmFlags(ProductLog.FLAG);

  @AfterEach
  void stop() {
    gateway.close();
  }

  @Test
  void severalProcessesStartAtOnceOnAnEmptyDatabase() {
    try (var other = GatewayProcess.of(postgresUrl, redisUrl).jvmFlags(ProductLog.FLAG)) {
      var migrations = Concurrently.start(2, each -> gateway.run("migrate"));
      gateway.launch();
      other.start();
      gateway.awaitReady();

      assertThat(migrations.join()).extracting(ChildProcess.Result::err).containsOnly("");
      assertThat(migrations.join()).extracting(ChildProcess.Result::exitCode).containsOnly(0);
      assertThat(gateway.client().react("42", "like", "ada").count("like")).isOne();
      assertThat(other.client().react("42", "like", "bo").count("like")).isEqualTo(2);
      assertThat(gateway.log() + other.log()).doesNotContain("WARN", "ERROR");
    }
  }

  @Test
  void aRestartWithAnotherNumberOfPartitionsChangesIt() {
    var client = gateway.start().client();
    List<String> ids = IntStream.range(0, 20).mapToObj(Integer::toString).toList();
    BulkLikes.send(client, ids.stream().map(id -> BulkLikes.like(client, id, "ada")).toList());

    gateway.terminate();
    gateway.config("redis: { partitions: 4 }").start();

    assertThat(client.status().body().getInteger("partitions")).isEqualTo(4);
    var targets =
        BulkLikes.send(client, ids.stream().map(id -> BulkLikes.like(client, id, "bo")).toList());
    assertThat(targets)
        .allMatch(target -> target.getJsonObject("counts").getLong("like") == 2)
        .noneMatch(target -> target.containsKey("degraded"));
  }

  @Test
  void aReturnToAnEarlierNumberOfPartitionsDoesNotReviveItsCache() {
    var client = gateway.start().client();
    client.react("42", "like", "ada");
    repartition(4);
    client.react("42", "like", "bo");

    repartition(1);

    assertThat(client.read("42").count("like")).isEqualTo(2);
  }

  private void repartition(int partitions) {
    gateway.terminate();
    assertThat(gateway.run("migrate", "--repartition").exitCode()).isZero();
    gateway.config("redis: { partitions: " + partitions + " }").start();
  }

  /** The dislike has no data, so its kind may change in the meantime. */
  @Test
  void aRemovedCounterComesBackWithItsData() {
    var client = gateway.start().client();
    client.react("42", "collect", "ada");
    client.add("42", "view", 7, "k");
    gateway.terminate();

    gateway
        .config(
            "types: { post: { like: { kind: reaction, group: vote }, dislike: { kind: tally } } }")
        .start();
    var without = client.react("42", "like", "ada");
    assertThat(without.body().getJsonObject("counts").fieldNames())
        .containsExactly("like", "dislike");
    assertThat(without.mine()).containsExactly("like");
    assertThat(client.react("42", "collect", "bo").code()).isEqualTo("unknown_counter");
    gateway.terminate();

    gateway.config(GatewayProcess.DEFAULT_CONFIG).start();
    var back = client.read("42", "ada");
    assertThat(back.mine()).containsExactly("like", "collect");
    assertThat(back.count("collect")).isOne();
    assertThat(client.add("42", "view", 7, "k").count("view")).isEqualTo(7);
  }
}
