package io.tallygate.app.cli;

import io.tallygate.platform.JarResource;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.LoggerFactory;

/**
 * Tells HotSpot's optimising compiler to inline less, as {@code compiler.json} says.
 *
 * <p>Left alone it copies Netty's and Vert.x's layers into each other's callers, which takes it
 * over 20 s of a core. A new gateway pays that under load, which is why it was started, and runs
 * slow code meanwhile. A jar cannot carry flags for the JVM, but it can load directives.
 */
final class JitDirectives {
  private JitDirectives() {}

  /** Does not wait. Where it fails, as with another JVM or no temporary folder, nothing changes. */
  static void direct() {
    var thread = new Thread(JitDirectives::load, "tallygate-jit");
    thread.setDaemon(true);
    thread.start();
  }

  private static void load() {
    try {
      Path file = Files.createTempFile("tallygate-compiler", ".json");
      try {
        Files.writeString(file, JarResource.text("compiler.json"));
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "compilerDirectivesAdd",
                new Object[] {new String[] {"\"" + file + "\""}},
                new String[] {String[].class.getName()});
      } finally {
        Files.delete(file);
      }
    } catch (IOException | JMException | RuntimeException e) {
      LoggerFactory.getLogger(JitDirectives.class)
          .debug("The compiler has no directives: {}", e.toString());
    }
  }
}
