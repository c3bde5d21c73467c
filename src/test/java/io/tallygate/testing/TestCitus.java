package io.tallygate.testing;

import com.google.common.collect.Lists;
import io.tallygate.app.dev.Loopback;
import io.tallygate.testing.CitusCluster.Node;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * A Citus coordinator and its workers, as processes of the local PostgreSQL that a test may break.
 */
public final class TestCitus implements AutoCloseable {
  static final List<String> SETTINGS =
      List.of(
          "shared_preload_libraries=citus",
          "max_prepared_transactions=300",
          "max_worker_processes=64",
          "citus.node_conninfo=sslmode=disable",
          "citus.enable_statistics_collection=off");

  /** The nodes log in to each other, and listen only on loopback. */
  private static final String ACCESS_RULES = "host all all 127.0.0.1/32 trust\n";

  private static final String DEFAULT_DATABASE = "postgres";

  private final String[] settings;
  private final TestPostgres coordinator;
  private final List<TestPostgres> workers = new CopyOnWriteArrayList<>();

  TestCitus(int workerCount, String... moreSettings) {
    settings = Stream.concat(SETTINGS.stream(), Stream.of(moreSettings)).toArray(String[]::new);
    coordinator = startNode();
    Stream.generate(this::startNode).limit(workerCount).forEach(workers::add);
  }

  /** Starts the nodes, and distributes the coordinator's default database. */
  public static TestCitus start(int workerCount, String... moreSettings) {
    if (!isInstalled()) {
      throw new IllegalStateException("The local PostgreSQL lacks the extension citus.");
    }
    var citus = new TestCitus(workerCount, moreSettings);
    CitusCluster.distribute(citus.cluster().connectNodes(DEFAULT_DATABASE));
    return citus;
  }

  public static boolean isInstalled() {
    try (var probe = TestPostgres.start()) {
      return probe.sql().number("SELECT count(*) FROM pg_available_extensions WHERE name = 'citus'")
          == 1;
    }
  }

  public TestPostgres coordinator() {
    return coordinator;
  }

  public List<TestPostgres> workers() {
    return List.copyOf(workers);
  }

  /** The new worker has no shards until they are rebalanced. */
  public void addWorker() {
    TestPostgres worker = startNode();
    cluster().add(nodeOf(worker), DEFAULT_DATABASE);
    workers.add(worker);
  }

  /** Returns the worker that has this target. */
  public TestPostgres workerOf(String id) {
    String query =
        "SELECT nodeport FROM pg_dist_shard_placement WHERE shardid = get_shard_id_for_distribution_column('tallygate.count_rows', ?::text)";
    long port = coordinator.sql().number(query, id);
    return workers.stream().filter(worker -> worker.port() == port).findAny().orElseThrow();
  }

  @Override
  public void close() {
    coordinator.close();
    workers.forEach(TestPostgres::close);
  }

  CitusCluster cluster() {
    return new CitusCluster(nodeOf(coordinator), Lists.transform(workers(), TestCitus::nodeOf));
  }

  private static Node nodeOf(TestPostgres server) {
    return new Node(server.url(), Loopback.HOST, server.port());
  }

  private TestPostgres startNode() {
    TestPostgres node = TestPostgres.start(settings);
    node.setAccessRules(ACCESS_RULES);
    return node;
  }
}
