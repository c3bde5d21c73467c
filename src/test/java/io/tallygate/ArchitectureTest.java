package io.tallygate;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** From the bottom up. A package may use only those of earlier layers. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("model", "support", "dev", "metrics"),
          List.of("settings"),
          List.of("http", "postgres", "redis", "tokens"),
          List.of("store"),
          List.of("cache"),
          List.of("drain", "sieve", "limits", "lists"),
          List.of("counting", "decided"),
          List.of("api", "upkeep", "shards"),
          List.of("exact", "comments", "trending", "events"),
          List.of("console", "summary", "transfer", "erasure"),
          List.of("admin"),
          List.of("gateway"),
          List.of("cli"));

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.tallygate");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("io.tallygate.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void everyPackageHasALayer() {
    classes().should().resideInAnyPackage(packagesFrom(0, "")).check(PRODUCT);
  }

  @Test
  void packagesUseOnlyLowerLayers() {
    for (int layer = 0; layer < LAYERS.size(); layer++) {
      for (String name : LAYERS.get(layer)) {
        noClasses()
            .that()
            .resideInAPackage(pattern(name))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(packagesFrom(layer, name))
            .check(PRODUCT);
      }
    }
  }

  private static String[] packagesFrom(int layer, String except) {
    return LAYERS.stream()
        .skip(layer)
        .flatMap(List::stream)
        .filter(name -> !name.equals(except))
        .map(ArchitectureTest::pattern)
        .toArray(String[]::new);
  }

  private static String pattern(String name) {
    return "io.tallygate." + name + "..";
  }
}
