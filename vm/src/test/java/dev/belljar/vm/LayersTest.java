package dev.belljar.vm;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.targetOwner;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.belljar.vm.posix.Libc;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.RandomAccessFile;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URL;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.zip.ZipFile;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** The shape of the code, as docs/architecture.md describes it. */
class LayersTest {
  /** From the bottom up. A package may use those in its own row and in the rows before it. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("classfile", "posix"),
          List.of("bytecode"),
          List.of("memory"),
          List.of("classes", "verifier"),
          List.of("gc", "host", "profile", "stack", "outcome"),
          List.of("options"),
          List.of("registry", "logging", "fuel"),
          List.of("runtime"),
          List.of("guest", "embedding"),
          List.of("clues"),
          List.of("binding", "loading"),
          List.of("linker", "explain"),
          List.of("interpreter", "inspect", "recording"),
          List.of("compiler", "swap"),
          List.of("jdk"),
          List.of("snapshot", "launch"),
          List.of("debug"));

  /**
   * Classes that open the engine's or the embedder's files, and never one that a guest has named.
   */
  private static final String ENGINE_FILE_USERS =
      ".*\\.(CacheFolder|Prebuilder|PrebuiltBridges|Preloading|WarmUp|WarmUpProgram)(\\$.*)?";

  /** Constants, and the number of our own process. */
  private static final String HARMLESS_MEMBERS =
      "(pathS|s)eparator(Char)?|current|pid|get(By)?Address|equals";

  private static final JavaClasses VM =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/test-classes/"))
          .importPackages("dev.belljar.vm");

  @Test
  void everyClassIsInALayer() {
    classes().should().resideInAnyPackage(packagesOf(LAYERS)).check(VM);
  }

  @Test
  void importsPointDownwards() {
    for (int top = 1; top < LAYERS.size(); top++) {
      noClasses()
          .that()
          .resideInAnyPackage(packagesOf(LAYERS.subList(0, top)))
          .should()
          .dependOnClassesThat(resideInAnyPackage(packagesOf(LAYERS.subList(top, top + 1))))
          .check(VM);
    }
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.belljar.vm.(**)").should().beFreeOfCycles().check(VM);
  }

  @Test
  void noPackageIsCrowded() {
    Map<String, Long> files =
        VM.stream()
            .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
            .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
    files.values().removeIf(count -> count <= 30);
    assertEquals(Map.of(), files);
  }

  @Test
  void onlyTheHostPackageReachesTheOutside() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.belljar.vm.host..")
        .and()
        .haveNameNotMatching(ENGINE_FILE_USERS)
        .should()
        .accessTargetWhere(
            targetOwner(
                    belongToAnyOf(
                        File.class,
                        FileInputStream.class,
                        FileOutputStream.class,
                        FileReader.class,
                        FileWriter.class,
                        RandomAccessFile.class,
                        Files.class,
                        FileSystems.class,
                        FileChannel.class,
                        AsynchronousFileChannel.class,
                        ZipFile.class,
                        JarFile.class,
                        Socket.class,
                        ServerSocket.class,
                        DatagramSocket.class,
                        SocketChannel.class,
                        ServerSocketChannel.class,
                        DatagramChannel.class,
                        InetAddress.class,
                        URL.class,
                        ProcessBuilder.class,
                        Process.class,
                        ProcessHandle.class))
                .and(not(target(nameMatching(HARMLESS_MEMBERS)))))
        .check(VM);
  }

  @Test
  void onlyTheHostAndMemoryCallTheCLibrary() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..vm.posix", "..vm.host..", "..vm.memory")
        .should()
        .accessTargetWhere(
            targetOwner(belongToAnyOf(Libc.class))
                .and(not(target(nameMatching("linkInBackground")))))
        .check(VM);
  }

  @Test
  void noStaticFieldChanges() {
    fields().that().areStatic().should().beFinal().check(VM);
  }

  @Test
  void everyPackageIsNullMarked() {
    List<String> unmarked =
        VM.stream()
            .filter(type -> !type.getPackage().isAnnotatedWith(NullMarked.class))
            .map(JavaClass::getPackageName)
            .distinct()
            .toList();
    assertEquals(List.of(), unmarked);
  }

  private static String[] packagesOf(List<List<String>> layers) {
    return layers.stream()
        .flatMap(List::stream)
        .map(name -> "dev.belljar.vm." + name + "..")
        .toArray(String[]::new);
  }
}
