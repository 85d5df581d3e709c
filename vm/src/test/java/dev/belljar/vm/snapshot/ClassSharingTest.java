package dev.belljar.vm.snapshot;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Booted;
import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.ExpertOptions;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.registry.CacheBudget;
import dev.belljar.vm.runtime.Engine;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Classes of equal bytes share their code, yet each isolate behaves as it does alone. */
class ClassSharingTest {
  private static final String LIBRARY =
      """
      class Base { int inherited = 1; int kind() { return 10; } }
      class Child extends Base { int kind() { return 20; } }
      class Library {
        static class Failure extends RuntimeException {}
        static int counter;
        int value = 5;
        int twice(int n) { return 2 * n; }
        static int fail() { throw new Failure(); }
      }
      """;

  /** Each makes one more version of the library. */
  private static final List<Map.Entry<String, String>> EDITS =
      List.of(
          Map.entry("int value = 5;", "Object before = this; long wide = -1; int value = 6;"),
          Map.entry("int value = 5;", "static int value = 5;"),
          Map.entry("int value = 5;", "private int value = 5;"),
          Map.entry("2 * n", "3 * n"),
          Map.entry("int twice", "int thrice"),
          Map.entry("int inherited = 1;", "Object before = this; int inherited = 2;"),
          Map.entry("Child extends Base", "Child"),
          Map.entry("class Library {", "class Library implements Runnable { public void run() {}"),
          Map.entry("int counter;", "int counter = 100;"),
          Map.entry("int counter;", "int counter = Integer.parseInt(\"\");"),
          Map.entry("throw new Failure()", "throw new IllegalStateException()"),
          Map.entry("class Library", "class Renamed"));

  private record Version(String classPath, Outcome onHotSpot) {}

  private static final List<Version> VERSIONS = new ArrayList<>();

  @BeforeAll
  static void compile(@TempDir Path folder) throws Exception {
    List<String> sources = new ArrayList<>(List.of(LIBRARY));
    for (var edit : EDITS) sources.add(LIBRARY.replace(edit.getKey(), edit.getValue()));
    Path client = folder.resolve("client");
    for (String source : sources) {
      Path library = folder.resolve("library" + VERSIONS.size());
      Jdk.compile(library, List.of(Files.writeString(folder.resolve("Library.java"), source)));
      if (VERSIONS.isEmpty()) {
        Path file = Path.of(ClassSharingTest.class.getResource("/sharing/Client.java").toURI());
        Jdk.compile(client, List.of("-cp", library, file));
      }
      String classPath = client + File.pathSeparator + library;
      VERSIONS.add(new Version(classPath, Jdk.java("-cp", classPath, "Client").run()));
    }
  }

  private static Engine engine(ExecutionMode mode, long classCache) {
    return Engines.create(
        new EngineOptions(mode, false, false, false, classCache, ExpertOptions.ofHost()));
  }

  private static Guest start(Snapshot boot, Version version) {
    IsolateOptions options =
        IsolateOptions.builder().property("java.class.path", version.classPath()).build();
    return Guest.start(boot, options, Guest.allGrants(), Program.ofClass("Client"));
  }

  /** The small cache has room for few versions, so classes leave it and their ids come again. */
  @ParameterizedTest
  @CsvSource({"INTERPRET, 10000000", "COMPILE_EARLY, 10000000", "COMPILE_EARLY, 30000"})
  void eachVersionBehavesAsItDoesAlone(ExecutionMode mode, long classCache) throws Exception {
    Random random = new Random(14);
    try (Engine engine = engine(mode, classCache);
        Snapshot boot = Snapshot.load(engine, Booted.IMAGE)) {
      for (Version version : VERSIONS) {
        Version other = VERSIONS.get(random.nextInt(VERSIONS.size()));
        for (Version each : List.of(VERSIONS.getFirst(), version)) {
          try (Guest alone = start(boot, each)) {
            assertEquals(each.onHotSpot(), alone.awaitOutcome(), each.classPath());
          }
        }
        try (Guest one = start(boot, version);
            Guest neighbour = start(boot, other)) {
          assertEquals(version.onHotSpot(), one.awaitOutcome(), version.classPath());
          assertEquals(other.onHotSpot(), neighbour.awaitOutcome(), other.classPath());
        }
      }
    }
  }

  @Test
  void theCachesOfSeveralEnginesShareOneBudget() throws Exception {
    try (Engine small = engine(ExecutionMode.INTERPRET, 10_000_000);
        Engine large = engine(ExecutionMode.INTERPRET, 10_000_000)) {
      runEach(small, VERSIONS.subList(0, 1));
      runEach(large, VERSIONS);
      long ofSmall = small.classCache().idleCost();
      long limit = large.classCache().idleCost();
      CacheBudget budget = new CacheBudget(limit);
      budget.add(small.classCache());
      budget.add(large.classCache());
      budget.trim();
      assertTrue(ofSmall > 0);
      assertEquals(ofSmall, small.classCache().idleCost());
      assertTrue(ofSmall + large.classCache().idleCost() <= limit);
      assertTrue(large.classCache().size() > 0);
    }
  }

  private static void runEach(Engine engine, List<Version> versions) throws Exception {
    try (Snapshot boot = Snapshot.load(engine, Booted.IMAGE)) {
      for (Version each : versions) {
        try (Guest guest = start(boot, each)) {
          assertEquals(each.onHotSpot(), guest.awaitOutcome());
        }
      }
    }
  }

  @Test
  void onlyEqualDefinitionsAreOneClassAndNoIdLeadsToAnothers() throws Exception {
    Version otherBase = VERSIONS.get(6);
    try (Engine engine = engine(ExecutionMode.MIXED, 10_000_000);
        Snapshot boot = Snapshot.load(engine, Booted.IMAGE);
        Guest one = start(boot, VERSIONS.getFirst());
        Guest other = start(boot, otherBase)) {
      assertTrue(one.awaitOutcome().stdout().contains("supertypes 54000"));
      assertTrue(other.awaitOutcome().stdout().contains("supertypes 57000"));
      assertSame(find(one, "Client"), find(other, "Client"));
      assertSame(find(one, "Library"), find(other, "Library"));
      assertNotSame(find(one, "Client$Derived"), find(other, "Client$Derived"));
      assertNull(other.isolate().classes().find(find(one, "Base").id()));
    }
  }

  /** The engine guesses at method handles, and remembers inflated classes. */
  @ParameterizedTest
  @ValueSource(strings = {"Handles", "Inflating"})
  void whatOneIsolateTeachesTheEngineMisleadsNoOther(String main, @TempDir Path classes)
      throws Exception {
    Path file = Path.of(ClassSharingTest.class.getResource("/sharing/" + main + ".java").toURI());
    Jdk.compile(classes, List.of(file));
    try (Engine engine = engine(ExecutionMode.COMPILE_EARLY, 10_000_000);
        Snapshot boot = Snapshot.load(engine, Booted.IMAGE)) {
      for (String choice : List.of("first", "second", "first")) {
        IsolateOptions options =
            IsolateOptions.builder()
                .property("java.class.path", classes.toString())
                .property("choice", choice)
                .build();
        try (Guest guest = Guest.start(boot, options, Guest.allGrants(), Program.ofClass(main))) {
          Outcome expected = Jdk.java("-Dchoice=" + choice, "-cp", classes.toString(), main).run();
          assertEquals(0, expected.status(), expected.stderr());
          assertEquals(expected, guest.awaitOutcome(), choice);
        }
      }
    }
  }

  @Test
  void aClassLoaderTeachesTheEngineHowItsJarInflates(@TempDir Path folder) throws Exception {
    Path source = Path.of(ClassSharingTest.class.getResource("/sharing/Client.java").toURI());
    Jdk.compile(folder, List.of("-cp", VERSIONS.getFirst().classPath(), source));
    byte[] file = Files.readAllBytes(folder.resolve("Client.class"));
    Path jar = folder.resolve("client.jar");
    try (var out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new ZipEntry("Client.class"));
      out.write(file);
    }
    Version plain = VERSIONS.getFirst();
    Version fromJar = new Version(jar + File.pathSeparator + plain.classPath(), plain.onHotSpot());
    var deflated = new ByteArrayOutputStream();
    try (Deflater raw = new Deflater(Deflater.DEFAULT_COMPRESSION, /* nowrap= */ true);
        var out = new DeflaterOutputStream(deflated, raw)) {
      out.write(file);
    }
    try (Engine engine = engine(ExecutionMode.INTERPRET, 10_000_000)) {
      runEach(engine, List.of(fromJar, fromJar, fromJar));
      assertArrayEquals(file, engine.classCache().findInflation(deflated.toByteArray()).inflated());
    }
  }

  private static VmClass find(Guest guest, String name) {
    return guest.isolate().loaders().get(Origin.APP_LOADER).recorded(name);
  }
}
