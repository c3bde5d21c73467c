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
 * Tells HotSpot's optimising compiler to inline less, through {@code compiler.json}.
 *
 * <p>By default it inlines the layers of Netty and Vert.x into many callers, which takes over 20 s
 * of CPU. A gateway that is added under load would run slow code for all that time. A jar cannot
 * set JVM flags, but it can load compiler directives.
 */
final class JitDirectives {
  private JitDirectives() {}

  /** A failure, as on another JVM or without a temporary folder, is harmless. */
  static void loadInBackground() {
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
