package io.tallygate.testing;

import com.google.common.base.Suppliers;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Assumptions;

/**
 * Redis and PostgreSQL for tests that do not break them. They are containers if a Docker engine is
 * available, and local processes otherwise or with {@code -Dservers=local}. All run until the JVM
 * exits.
 */
public final class TestServers {
  private static final boolean IN_CONTAINERS =
      !"local".equals(System.getProperty("servers")) && Containers.engineAnswers();
  private static final Supplier<String> postgresUrl = Suppliers.memoize(TestServers::startPostgres);
  private static final boolean ON_CITUS = Boolean.getBoolean("citus");
  private static final Supplier<Optional<CitusCluster>> citus =
      Suppliers.memoize(TestServers::startCitus);
  private static final AtomicInteger databases = new AtomicInteger();

  private TestServers() {}

  /**
   * Returns the URL of a new database on the PostgreSQL that all tests share. It is empty, unless
   * the tests run with {@code -Dcitus}. Then its tables are there, and distributed over two
   * workers.
   */
  public static String newDatabase() {
    return ON_CITUS
        ? CitusCluster.distribute(citus().newDatabase(), "--shards=4")
        : newPlainDatabase();
  }

  /** Returns the URL of a new, empty database that is not on Citus. */
  public static String newPlainDatabase() {
    var server = postgresUrl.get();
    var name = "test_" + databases.incrementAndGet();
    new Sql(server).run("CREATE DATABASE " + name);
    return server.substring(0, server.lastIndexOf('/') + 1) + name;
  }

  /**
   * Returns the URL of a new Redis. It is a server of its own, because scripts and memory are
   * shared across a server's databases.
   */
  public static String newRedis() {
    return IN_CONTAINERS ? Containers.startRedis() : TestRedis.start().url();
  }

  /**
   * Returns the Citus that all tests share, with two workers. If there is none, the test is
   * skipped.
   */
  public static CitusCluster citus() {
    return citus
        .get()
        .orElseGet(
            () ->
                Assumptions.abort(
                    "Skipped: Citus is not installed, and there is no Docker engine"));
  }

  private static Optional<CitusCluster> startCitus() {
    if (TestCitus.isInstalled()) {
      return Optional.of(new TestCitus(2).cluster());
    }
    return IN_CONTAINERS ? Optional.of(Containers.startCitus()) : Optional.empty();
  }

  private static String startPostgres() {
    return IN_CONTAINERS ? Containers.startPostgres() : TestPostgres.start().url();
  }
}
