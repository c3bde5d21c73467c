package io.tallygate.testing;

import io.tallygate.app.dev.Processes;
import java.util.Optional;

/** A local server that a test owns and may break. */
public interface Server extends AutoCloseable {
  int port();

  String url();

  /** Returns the server's first process while it runs. */
  Optional<ProcessHandle> process();

  /** Ends all its processes with SIGKILL, and waits until they are gone. */
  default void kill() {
    process().ifPresent(Processes::kill);
  }

  /** Halts all its processes. Connections stay open, and nothing answers. */
  default void freeze() {
    Processes.freeze(process().orElseThrow());
  }

  default void thaw() {
    process().ifPresent(Processes::thaw);
  }

  @Override
  void close();
}
