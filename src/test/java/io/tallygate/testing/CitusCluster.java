package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Sets up databases on a Citus coordinator and its workers, wherever those run. */
public record CitusCluster(Node coordinator, List<Node> workers) {
  private static final AtomicInteger databases = new AtomicInteger();

  /**
   * A server with the URL of its default database, and the address by which other nodes know it.
   */
  public record Node(String url, String host, int port) {
    public Sql database(String name) {
      return new Sql(url.substring(0, url.lastIndexOf('/') + 1) + name);
    }
  }

  /**
   * Creates an empty database on every node, and returns its URL. It sorts text as English does,
   * which shows any statement that forgets to compare ids as bytes.
   */
  public String newDatabase() {
    String name = "citus_" + databases.incrementAndGet();
    for (Node node : Lists.asList(coordinator, workers.toArray(Node[]::new))) {
      new Sql(node.url())
          .run(
              "CREATE DATABASE "
                  + name
                  + " TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'");
    }
    // Adding a node also copies the roles to it, which two databases cannot do at once.
    synchronized (CitusCluster.class) {
      return connectNodes(name);
    }
  }

  /** Installs the extension in a database that every node has, and returns that database's URL. */
  String connectNodes(String database) {
    Sql sql = coordinator.database(database);
    sql.run("CREATE EXTENSION citus");
    sql.run("SELECT citus_set_coordinator_host(?, ?)", coordinator.host(), coordinator.port());
    workers.forEach(worker -> add(worker, database));
    return sql.url();
  }

  void add(Node worker, String database) {
    worker.database(database).run("CREATE EXTENSION citus");
    coordinator.database(database).run("SELECT citus_add_node(?, ?)", worker.host(), worker.port());
  }

  /** Runs {@code migrate --distribute} with the built-in counters, and returns the URL. */
  public static String distribute(String url, String... options) {
    var arguments = Stream.concat(Stream.of("migrate", "--distribute"), Stream.of(options));
    var result = GatewayProcess.of(url, null).run(arguments.toArray(String[]::new));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return url;
  }
}
