package io.tallygate;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the code to the layout that {@code CONTRIBUTING.md} describes. */
class ArchitectureTest {
  /** From the top down. Each folder may use only those after it. */
  private static final List<String> FOLDERS =
      List.of("app", "ops", "features", "api", "counters", "platform", "config", "model");

  /** Folders of resources and tests that belong to no single package. */
  private static final Set<String> UNMIRRORED =
      Set.of("migrations", "lib", "testing", "chaos", "bench", "deploy", "clients");

  private static final Path SOURCE = Path.of("src/main/java/io/tallygate");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.tallygate");

  @Test
  void everyClassIsInOneOfTheTopFolders() {
    classes().should().resideInAnyPackage(packages(FOLDERS)).check(PRODUCT);
  }

  @Test
  void eachFolderUsesOnlyThoseBelowIt() {
    for (int level = 1; level < FOLDERS.size(); level++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(List.of(FOLDERS.get(level))))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(FOLDERS.subList(0, level)))
          .check(PRODUCT);
    }
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.tallygate.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void featuresDoNotUseEachOther() {
    slices().matching("io.tallygate.features.(*)..").should().notDependOnEachOther().check(PRODUCT);
  }

  @Test
  void nothingUsesTheInternalsOfVertx() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx..impl..", "io.vertx..internal..")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"src/main/resources/lua", "src/main/resources/sql", "src/test/java/io/tallygate"})
  void foldersMirrorThePackages(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      assertThat(all.filter(Files::isDirectory))
          .filteredOn(folder -> !UNMIRRORED.contains(folder.getFileName().toString()))
          .allSatisfy(folder -> assertThat(SOURCE.resolve(root.relativize(folder))).isDirectory());
    }
  }

  private static String[] packages(List<String> folders) {
    return folders.stream().map(name -> "io.tallygate." + name + "..").toArray(String[]::new);
  }
}
