package dev.belljar.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.belljar.Engine;
import dev.belljar.cli.run.ProcessCaller;
import dev.belljar.grading.job.Job;
import dev.belljar.testing.Jdk;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/**
 * The shape of the library and of the command: one door to the VM, and imports that point one way.
 */
class DoorTest {
  private static final int MAX_FILES = 30;
  private static final String[] HIDDEN = {"dev.belljar.vm..", "dev.belljar.internal.."};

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
