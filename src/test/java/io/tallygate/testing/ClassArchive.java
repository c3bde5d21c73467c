package io.tallygate.testing;

import static java.util.stream.Collectors.partitioningBy;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The library classes that a gateway loads, archived by the JVM, so that each of the many starts in
 * the tests takes about half the time. A JVM that cannot use the archive does without.
 */
final class ClassArchive {
  private static final Map<Boolean, List<String>> ENTRIES_BY_JAR =
      Splitter.on(File.pathSeparator)
          .splitToStream(System.getProperty("java.class.path"))
          .collect(partitioningBy(entry -> entry.endsWith(".jar")));
  private static final String JARS = String.join(File.pathSeparator, ENTRIES_BY_JAR.get(true));

  /** An archive takes only jars, and they must come first. */
  static final String CLASS_PATH =
      JARS + File.pathSeparator + String.join(File.pathSeparator, ENTRIES_BY_JAR.get(false));

  private static final Path FILE =
      Path.of("target", "libraries-%x.jsa".formatted((JARS + Runtime.version()).hashCode()))
          .toAbsolutePath();
  private static boolean tried;

  private ClassArchive() {}

  /** Returns the JVM flag that names the archive. The first call makes it, unless it is there. */
  static synchronized String flag() {
    String flag = "-XX:SharedArchiveFile=" + FILE;
    if (!tried && !Files.exists(FILE)) {
      tried = true;
      var dump = List.of("-Xshare:dump", "-XX:SharedClassListFile=" + listClasses(), flag);
      Command.run(new Jvm(dump, List.of("-cp", JARS)).command(List.of()), Duration.ofMinutes(2));
    }
    return flag;
  }

  private static Path listClasses() {
    Path list = Cleanup.temporaryFolder().resolve("classes.txt");
    try (var postgres = TestPostgres.start();
        var redis = TestRedis.start();
        var gateway = GatewayProcess.of(postgres.url(), redis.url())) {
      gateway.jvmFlags("-XX:DumpLoadedClassList=" + list).start();
      gateway.client().durable().react("42", "like", "ada");
      gateway.terminate();
    }
    return list;
  }
}
