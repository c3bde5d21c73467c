package io.tallygate.testing;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Closes whatever tests left open when the JVM exits, newest first. */
public final class Cleanup {
  private static final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Cleanup::closeAll, "test-cleanup"));
  }

  private Cleanup() {}

  /** Closes the resource at exit. It must tolerate having been closed before. */
  public static <T extends AutoCloseable> T atExit(T resource) {
    open.push(resource);
    return resource;
  }

  /** Returns a new folder that is deleted at exit, and that PostgreSQL's account can enter. */
  public static Path temporaryFolder() {
    try {
      var folder = Files.createTempDirectory("tallygate-").toRealPath();
      open.push(() -> delete(folder));
      return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes a file or a whole folder, if it exists. */
  public static void delete(Path path) {
    try {
      if (Files.exists(path)) {
        MoreFiles.deleteRecursively(path, ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void closeAll() {
    for (var resource = open.poll(); resource != null; resource = open.poll()) {
      try {
        resource.close();
      } catch (Exception e) {
        System.err.println("Could not close " + resource + ": " + e);
      }
    }
  }
}
