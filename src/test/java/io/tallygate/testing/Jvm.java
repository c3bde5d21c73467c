package io.tallygate.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * How to run a Java program in a child JVM.
 *
 * @param program the arguments that name the program, such as {@code -jar} and a path
 */
public record Jvm(List<String> flags, List<String> program) {
  private static final String HEAP = "-Xmx256m";

  /** A class of the test class path, in a JVM tuned to start quickly. */
  public static Jvm ofClass(String mainClass) {
    return new Jvm(
        List.of(
            HEAP,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            ClassArchive.flag(),
            "-Xlog:disable"),
        List.of("-cp", ClassArchive.CLASS_PATH, mainClass));
  }

  /** A runnable jar, in a JVM with default tuning. */
  public static Jvm ofJar(Path jar) {
    return new Jvm(List.of(HEAP), List.of("-jar", jar.toAbsolutePath().toString()));
  }

  public ProcessBuilder command(List<String> moreFlags, String... arguments) {
    var words = new ArrayList<String>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    List.of(flags, moreFlags, program, List.of(arguments)).forEach(words::addAll);
    return new ProcessBuilder(words);
  }
}
