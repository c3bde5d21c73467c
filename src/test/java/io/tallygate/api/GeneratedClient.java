package io.tallygate.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.ChildProcess;
import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Jvm;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/**
 * The Java source that openapi-generator writes with its default options. Its default library,
 * OkHttp with Gson, is the one that checks replies most strictly.
 */
record GeneratedClient(Path sources) {
  /** Maven copies the generator here, with the libraries that its code needs. */
  private static final Path TOOLS = Path.of("target", "openapi-generator");

  static GeneratedClient from(String documentUrl) {
    Path folder = Cleanup.temporaryFolder();
    var command =
        Jvm.ofJar(TOOLS.resolve("openapi-generator-cli.jar"))
            .command(
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                "generate",
                "--generator-name=java",
                "--input-spec=" + documentUrl,
                "--output=" + folder);
    var result = ChildProcess.run(command, Duration.ofMinutes(2));
    assertThat(result.exitCode()).as("%s%s", result.out(), result.err()).isZero();
    return new GeneratedClient(folder.resolve("src/main/java"));
  }

  /** The classes for the schemas, without the base class that the generator always adds. */
  List<Path> models() throws IOException {
    return filesIn(sources.resolve("org/openapitools/client/model")).stream()
        .filter(file -> !file.endsWith("AbstractOpenApiSchema.java"))
        .toList();
  }

  /** Compiles the client and a file that uses it, which may use the tests' own libraries too. */
  URLClassLoader compileWith(Path caller) throws IOException {
    Path classes = Cleanup.temporaryFolder();
    var classPath = new ArrayList<>(filesIn(TOOLS.resolve("libraries")));
    classPath.add(classes);
    String jars = classPath.stream().map(Path::toString).collect(joining(File.pathSeparator));
    String ownJars = System.getProperty("java.class.path");
    var arguments = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8"));
    arguments.addAll(List.of("-cp", jars + File.pathSeparator + ownJars));
    arguments.addAll(List.of("-d", classes.toString(), caller.toString()));
    filesIn(sources).forEach(file -> arguments.add(file.toString()));

    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as("%s", errors.toString(StandardCharsets.UTF_8)).isZero();

    var urls = new ArrayList<URL>();
    for (Path entry : classPath) {
      urls.add(entry.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), GeneratedClient.class.getClassLoader());
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (var files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }
}
