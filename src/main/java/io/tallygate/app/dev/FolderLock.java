package io.tallygate.app.dev;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** An exclusive lock on a folder. The operating system releases it if the process dies. */
record FolderLock(Path folder, FileChannel channel) implements AutoCloseable {
  /** Closing any channel to a file drops this process's lock, so we never open a second one. */
  private static final Set<Path> held = ConcurrentHashMap.newKeySet();

  /** Locks the folder, given by its real path. */
  static synchronized FolderLock acquire(Path folder) throws IOException {
    if (!held.contains(folder)) {
      var channel = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
      if (channel.tryLock() != null) {
        held.add(folder);
        return new FolderLock(folder, channel);
      }
      channel.close();
    }
    throw new DevServerException("Another `dev` is using " + folder + ": stop that one first");
  }

  @Override
  public void close() {
    if (!channel.isOpen()) {
      return;
    }
    try {
      channel.close();
    } catch (IOException e) {
      throw new DevServerException("Cannot unlock " + folder, e);
    } finally {
      held.remove(folder);
    }
  }
}
