package io.tallygate.app.dev;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A private Redis and PostgreSQL that keep their data in one folder between runs.
 *
 * <p>Once started, they run until {@link #close}, even while the JVM shuts down, so that the
 * gateway can drain first. If the JVM is killed, the next start stops the servers it left behind.
 */
public final class DevServers implements AutoCloseable {
  private final FolderLock lock;
  private final String redisPassword;
  private final LocalRedis redis;
  private final LocalPostgres postgres;

  private DevServers(Path folder) throws IOException {
    var redisFolder = Files.createDirectories(folder.resolve("redis"));
    lock = FolderLock.acquire(folder);
    redisPassword = SecretFileWriter.password(redisFolder.resolve("password"));
    redis = new LocalRedis(redisFolder, redisSettings(redisPassword));
    postgres = new LocalPostgres(folder.resolve("postgres"), List.of());
  }

  /**
   * Starts both servers, and returns once they answer.
   *
   * @throws DevServerException if either cannot start, or the folder is in use
   */
  public static DevServers start(Path folder) {
    try {
      var servers = new DevServers(Files.createDirectories(folder).toRealPath());
      servers.startBoth();
      return servers;
    } catch (IOException e) {
      throw new DevServerException("Cannot keep data in " + folder, e);
    }
  }

  /** Returns the URL of Redis, including its password. */
  public String redisUrl() {
    return "redis://default:%s@%s:%s".formatted(redisPassword, Loopback.HOST, redis.port());
  }

  /** Returns the URL of PostgreSQL, including its password. */
  public String postgresUrl() {
    return postgres.url();
  }

  /** Stops both servers and unlocks the folder. Calling it again does nothing. */
  @Override
  public synchronized void close() {
    try (lock;
        postgres) {
      redis.close();
    }
  }

  /** The caller cannot close the servers yet, so a shutdown hook does that on an early Ctrl-C. */
  private synchronized void startBoth() {
    var hook = new Thread(this::close, "dev-servers-stop");
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      postgres.start();
      redis.start();
    } catch (RuntimeException e) {
      close();
      throw e;
    } finally {
      removeHook(hook);
    }
  }

  private static void removeHook(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      throw new DevServerException("Stopped while the servers were starting");
    }
  }

  private static List<String> redisSettings(String password) {
    return List.of(
        "requirepass " + password,
        "appendonly yes",
        "maxmemory 512mb",
        "maxmemory-policy volatile-lru");
  }
}
