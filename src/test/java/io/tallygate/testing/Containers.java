package io.tallygate.testing;

import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;

/** Starts stores with Testcontainers, which also removes them after the JVM has exited. */
final class Containers {
  private static final String REDIS_IMAGE = "redis:7-alpine";
  private static final String POSTGRES_IMAGE = "postgres:17-alpine";
  private static final String CITUS_IMAGE = "citusdata/citus:13.2";
  private static final int REDIS_PORT = 6379;
  private static final int POSTGRES_PORT = 5432;

  private Containers() {}

  static boolean engineAnswers() {
    return DockerClientFactory.instance().isDockerAvailable();
  }

  static String startRedis() {
    var password = UUID.randomUUID().toString();
    GenericContainer<?> redis = new GenericContainer<>(REDIS_IMAGE);
    redis.setCommand("redis-server", "--save", "", "--requirepass", password);
    redis.setWaitStrategy(Wait.forLogMessage(".*Ready to accept connections.*", 1));
    return "redis://default:" + password + "@" + start(redis, REDIS_PORT);
  }

  static String startPostgres() {
    var password = UUID.randomUUID().toString();
    GenericContainer<?> postgres = new GenericContainer<>(POSTGRES_IMAGE);
    postgres.addEnv("POSTGRES_PASSWORD", password);
    postgres.setCommand("postgres", "-c", "fsync=off", "-c", "max_connections=300");
    // The image starts the server twice, first to set it up.
    postgres.setWaitStrategy(Wait.forLogMessage(".*system is ready to accept connections.*", 2));
    return "postgresql://postgres:" + password + "@" + start(postgres, POSTGRES_PORT) + "/postgres";
  }

  static CitusCluster startCitus() {
    Network network = Network.newNetwork();
    var password = UUID.randomUUID().toString();
    return new CitusCluster(
        startCitusNode(network, "coordinator", password),
        Stream.of("worker-1", "worker-2")
            .map(name -> startCitusNode(network, name, password))
            .toList());
  }

  /** The nodes log in to each other with the password in their environment. */
  private static CitusCluster.Node startCitusNode(Network network, String name, String password) {
    GenericContainer<?> node = new GenericContainer<>(CITUS_IMAGE);
    node.setNetwork(network);
    node.setNetworkAliases(List.of(name));
    node.addEnv("POSTGRES_PASSWORD", password);
    node.addEnv("PGPASSWORD", password);
    node.setCommand(
        "postgres -c fsync=off -c max_connections=300 -c "
            + String.join(" -c ", TestCitus.SETTINGS));
    node.setWaitStrategy(Wait.forLogMessage(".*system is ready to accept connections.*", 2));
    String url =
        "postgresql://postgres:" + password + "@" + start(node, POSTGRES_PORT) + "/postgres";
    return new CitusCluster.Node(url, name, POSTGRES_PORT);
  }

  private static String start(GenericContainer<?> container, int port) {
    container.addExposedPort(port);
    container.start();
    return container.getHost() + ":" + container.getMappedPort(port);
  }
}
