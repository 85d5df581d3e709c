package dev.belljar.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.belljar.Engine;
import dev.belljar.cli.run.ProcessCaller;
import dev.belljar.grading.job.Job;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The shape of the library and of the command: one door to the VM, and imports that point one way.
 */
class DoorTest {
  private static final int MAX_FILES = 30;
  private static final String[] HIDDEN = {"dev.belljar.vm..", "dev.belljar.internal.."};

  private static final Pattern NOT_FOR_CLIENTS =
      Pattern.compile("dev\\.belljar\\.(vm|internal|cli)\\b");

  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/dev/belljar/vm/"))
          .importPaths(
              Jdk.locationOf(Engine.class), Jdk.locationOf(Job.class), Jdk.locationOf(Main.class));

  @Test
  void theCommandAndTheGraderUseOnlyThePublicLibrary() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.belljar.cli..", "dev.belljar.grading..")
        .should()
        .dependOnClassesThat(resideInAnyPackage(HIDDEN))
        .check(CODE);
  }

  /** The command is built without these modules, so their sources stand in for their classes. */
  @ParameterizedTest
  @ValueSource(strings = {"junit", "spark"})
  void theOtherClientsUseOnlyThePublicLibraryAndTheGrader(String module) throws IOException {
    try (Stream<Path> files = Files.walk(Repository.resolve(module + "/src/main/java"))) {
      List<Path> sources = files.filter(Files::isRegularFile).toList();
      assertFalse(sources.isEmpty());
      for (Path source : sources)
        assertFalse(NOT_FOR_CLIENTS.matcher(Files.readString(source)).find(), source.toString());
    }
  }

  @Test
  void runTakesNothingFromTheProcess() {
    noClasses()
        .that()
        .resideInAPackage("dev.belljar.cli.run")
        .and()
        .doNotBelongToAnyOf(ProcessCaller.class)
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(System.class, Runtime.class, ProcessHandle.class)
        .check(CODE);
  }

  @Test
  void thePublicPackageHoldsOnlyPublicTypes() {
    classes()
        .that()
        .resideInAPackage("dev.belljar")
        .and()
        .areTopLevelClasses()
        .and()
        .doNotHaveSimpleName("package-info")
        .should()
        .bePublic()
        .check(CODE);
  }

  @Test
  void noPublicSignatureNamesAHiddenType() {
    List<String> leaks =
        CODE.stream()
            .filter(
                type ->
                    type.getPackageName().equals("dev.belljar")
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .filter(
                member ->
                    member.getAllInvolvedRawTypes().stream().anyMatch(resideInAnyPackage(HIDDEN)))
            .map(member -> member.getFullName())
            .toList();
    assertEquals(List.of(), leaks);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void noStaticFieldChanges() {
    fields().that().areStatic().should().beFinal().check(CODE);
  }

  @Test
  void eachPackageIsSmallAndNullMarked() {
    CODE.stream()
        .filter(JavaClass::isTopLevelClass)
        .collect(Collectors.groupingBy(JavaClass::getPackage, Collectors.counting()))
        .forEach(
            (each, files) ->
                assertTrue(
                    files <= MAX_FILES && each.isAnnotatedWith(NullMarked.class), each.getName()));
  }
}
