package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.app.dev.Loopback;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A Citus coordinator and its workers, as processes of the local PostgreSQL. */
public final class TestCitus implements AutoCloseable {
  private static final List<String> SETTINGS =
      List.of(
          "shared_preload_libraries=citus",
          "max_prepared_transactions=300",
          "max_worker_processes=64",
          "citus.node_conninfo=sslmode=disable",
          "citus.enable_statistics_collection=off");

  /** Citus's nodes log in to each other, and listen only on loopback. */
  private static final String ACCESS_RULES = "host all all 127.0.0.1/32 trust\n";

  private final TestPostgres coordinator = startNode();
  private final List<TestPostgres> workers = new ArrayList<>();

  public TestCitus(int workerCount) {
    IntStream.range(0, workerCount).forEach(each -> workers.add(startNode()));
  }

  public static boolean isInstalled() {
    return new Sql(TestServers.newPlainDatabase())
            .number("SELECT count(*) FROM pg_available_extensions WHERE name = 'citus'")
        == 1;
  }

  public TestPostgres coordinator() {
    return coordinator;
  }

  public List<TestPostgres> workers() {
    return List.copyOf(workers);
  }

  /** Creates a database on every node, and returns its URL. Its tables are not distributed. */
  public String newDatabase(String name) {
    String url = createOn(coordinator, name);
    new Sql(url).run("SELECT citus_set_coordinator_host(?, ?)", Loopback.HOST, coordinator.port());
    workers.forEach(worker -> register(worker, url));
    return url;
  }

  /** Starts another worker for one database. It has no shards until they are rebalanced. */
  public TestPostgres addWorker(String databaseUrl) {
    TestPostgres worker = startNode();
    workers.add(worker);
    register(worker, databaseUrl);
    return worker;
  }

  /** Runs {@code migrate --distribute} on a database, with no counters but the built-in ones. */
  public static String distribute(String databaseUrl, int shards) {
    var result =
        GatewayProcess.of(databaseUrl, null).run("migrate", "--distribute", "--shards=" + shards);
    assertThat(result.exitCode()).as(result.err()).isZero();
    return databaseUrl;
  }

  @Override
  public void close() {
    coordinator.close();
    workers.forEach(TestPostgres::close);
  }

  private static void register(TestPostgres worker, String databaseUrl) {
    createOn(worker, databaseUrl.substring(databaseUrl.lastIndexOf('/') + 1));
    new Sql(databaseUrl).run("SELECT citus_add_node(?, ?)", Loopback.HOST, worker.port());
  }

  private static String createOn(TestPostgres node, String name) {
    node.sql()
        .run("CREATE DATABASE " + name + " TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'");
    String url = node.url().substring(0, node.url().lastIndexOf('/') + 1) + name;
    new Sql(url).run("CREATE EXTENSION citus");
    return url;
  }

  private static TestPostgres startNode() {
    TestPostgres node = TestPostgres.start(SETTINGS.toArray(String[]::new));
    node.setAccessRules(ACCESS_RULES);
    return node;
  }
}
