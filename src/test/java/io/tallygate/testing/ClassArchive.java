package io.tallygate.testing;

import static java.util.stream.Collectors.partitioningBy;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/**
 * A class data sharing archive of the classes that a gateway loads, which halves the time of each
 * of the many starts in the tests. A JVM that cannot use the archive starts without it.
 *
 * <p>Making the archive takes as long as several starts. So by default it holds only the libraries,
 * and is kept from one run to the next. With {@code -DarchiveProduct}, which {@code bin/test}
 * passes when it runs every test, it holds the product's classes too and is made for this run
 * alone.
 */
final class ClassArchive {
  private static final boolean WITH_PRODUCT = Boolean.getBoolean("archiveProduct");

  private static final Map<Boolean, List<String>> ENTRIES_BY_JAR =
      Splitter.on(File.pathSeparator)
          .splitToStream(System.getProperty("java.class.path"))
          .collect(partitioningBy(entry -> entry.endsWith(".jar")));

  private static final String JARS =
      (WITH_PRODUCT ? packProduct() + File.pathSeparator : "")
          + String.join(File.pathSeparator, ENTRIES_BY_JAR.get(true));

  /** An archive can hold only classes from jars, and those jars must come first. */
  static final String CLASS_PATH =
      JARS + File.pathSeparator + String.join(File.pathSeparator, ENTRIES_BY_JAR.get(false));

  private static final Path FILE =
      (WITH_PRODUCT ? Cleanup.temporaryFolder() : Path.of("target"))
          .resolve("libraries-%x.jsa".formatted((JARS + Runtime.version()).hashCode()))
          .toAbsolutePath();

  private static boolean tried;

  private ClassArchive() {}

  /**
   * Returns the JVM flag that names the archive. The first call makes the archive if it is missing.
   */
  static synchronized String flag() {
    String flag = "-XX:SharedArchiveFile=" + FILE;
    if (!tried && !Files.exists(FILE)) {
      tried = true;
      var dump = List.of("-Xshare:dump", "-XX:SharedClassListFile=" + listClasses(), flag);
      ChildProcess.run(
          new Jvm(dump, List.of("-cp", JARS)).command(List.of()), Duration.ofMinutes(2));
    }
    return flag;
  }

  /** Packs only class files, so that every resource is found once, in its usual folder. */
  private static Path packProduct() {
    Path jar = Cleanup.temporaryFolder().resolve("product.jar");
    Path classes = Path.of("target", "classes");
    try (var files = Files.walk(classes);
        var out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
        out.putNextEntry(new JarEntry(classes.relativize(file).toString()));
        Files.copy(file, out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return jar;
  }

  /** Runs a gateway through one like, and returns the file that lists the classes it loaded. */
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
