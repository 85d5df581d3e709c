package dev.belljar.vm.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.belljar.testing.Guest;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Launcher;
import dev.belljar.vm.launch.MainThread;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.options.AssertionSwitch;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SnapshotTest {
  private Path folder;
  private Tenants tenants;

  @BeforeAll
  void boot(@TempDir Path temporary) throws Exception {
    folder = temporary;
    tenants = new Tenants(folder);
  }

  @AfterAll
  void close() {
    tenants.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRestoredIsolateLooksLikeOneThatBooted(boolean withSettings) throws Exception {
    IsolateOptions.Builder builder =
        tenants.options().heap(HeapOptions.builder().maxHeap(128 << 20).build());
    if (withSettings) {
      builder
          .property("own", "value")
          .property("user.language", "de")
          .property("user.country", "DE")
          .property("user.home", "/elsewhere")
          .property("user.timezone", "Asia/Tokyo")
          .property("java.io.tmpdir", "/no/such/folder")
          .property("stdout.encoding", "ISO-8859-1")
          .property("stderr.encoding", "US-ASCII")
          .property("sun.nio.MaxDirectMemorySize", "1000000")
          .property("jdk.module.addmods.0", "ALL-DEFAULT")
          .property("jdk.module.addopens.0", "java.base/java.util=ALL-UNNAMED")
          .addAssertion(new AssertionSwitch(AssertionSwitch.Scope.ALL, "", true));
    }
    IsolateOptions options = builder.build();
    Program program = Program.ofClass("Settings");
    try (Engine other = Engines.create(tenants.engine.options())) {
      assertEquals(
          transcript(access -> Launcher.start(other, options, access, program)),
          transcript(access -> tenants.boot.start(options, access, program)));
    }
  }

  private String transcript(Function<HostAccess, Isolate> starter) throws InterruptedException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    HostAccess.Builder access =
        Guest.allGrants()
            .stdout(output)
            .stderr(output)
            .workingDirectory(folder)
            .variable("WHO", "me");
    try (Isolate isolate =
        starter.apply(access.stdin(new ByteArrayInputStream("input".getBytes(UTF_8))).build())) {
      assertEquals(new Ending.Exited(0), isolate.awaitEnd(), () -> output.toString(UTF_8));
    }
    return output.toString(UTF_8);
  }

  @ParameterizedTest
  @CsvSource({
    "file.encoding, UTF-8, true",
    "file.encoding, ISO-8859-1, false",
    "line.separator, ;, false",
    "user.dir, /, false",
    "jdk.module.path, mods, false",
    "jdk.module.main, app, false",
    "jdk.module.addmods.0, jdk.incubator.vector, false",
    "jdk.module.patch.0, java.base=patch, false",
    "jdk.module.enable.native.access.0, ALL-UNNAMED, false",
    "java.system.class.loader, Loader, false",
    "java.lang.Integer.IntegerCache.high, 1000, false",
    "sun.nio.PageAlignDirectMemory, true, false",
    "java.locale.providers, SPI, true",
    "jdk.util.jar.enableMultiRelease, false, true",
    "java.util.concurrent.ForkJoinPool.common.parallelism, 3, true",
    "sun.java.launcher.mode, source, true",
    "java.util.logging.config.file, log.properties, true"
  })
  void onlyPropertiesThatTheBootDependsOnNeedAnother(String name, String value, boolean supported) {
    assertEquals(supported, tenants.boot.supports(tenants.options().property(name, value).build()));
  }

  @Test
  void refusesWhatItDoesNotSupport() {
    assertFalse(tenants.boot.supports(tenants.options().systemAssertions(true).build()));
    IsolateOptions tiny =
        tenants.options().heap(HeapOptions.builder().maxHeap(2 << 20).build()).build();
    assertThrows(
        IllegalArgumentException.class,
        () -> tenants.boot.start(tiny, HostAccess.builder().build(), Program.ofClass("Tenant")));
  }

  @Test
  void nothingOfOneIsolateReachesTheNext() throws Exception {
    assertEquals("a a true\nnull\n", tenants.run(tenants.boot, "mark", "a"));
    assertEquals("b b true\nnull\n", tenants.run(tenants.boot, "mark", "b"));
  }

  @Test
  void descendantsInheritThePreparationButNotItsEnvironment() throws Exception {
    try (Snapshot child = tenants.derive(tenants.boot, "mark", "a");
        Snapshot grandchild = tenants.derive(child, "mark", "b")) {
      assertEquals("ac ac false\nanull\n", tenants.run(child, "mark", "c"));
      assertEquals(
          "abd abd false\nbme\n",
          tenants.run(grandchild, Guest.allGrants().variable("WHO", "me"), "mark", "d"));
      assertFalse(child.supports(IsolateOptions.defaults()), "another class path");
    }
  }

  @Test
  void eachIsolateDrawsItsOwnRandomNumbers() throws Exception {
    try (Snapshot derived = tenants.derive(tenants.boot, "draw")) {
      for (Snapshot snapshot : List.of(tenants.boot, derived)) {
        List<String> first = tenants.run(snapshot, "draw").lines().toList();
        List<String> second = tenants.run(snapshot, "draw").lines().toList();
        assertEquals(8, first.size());
        for (int i = 0; i < first.size(); i++)
          assertNotEquals(first.get(i), second.get(i), "line " + i);
      }
    }
  }

  @Test
  void serviceThreadsStartWhenTheyAreNeeded() throws Exception {
    assertEquals("cleaned\n", tenants.run(tenants.boot, "clean"));
    try (Snapshot derived = tenants.derive(tenants.boot, "clean")) {
      assertEquals("cleaned\n", tenants.run(derived, "clean"));
    }
  }

  @Test
  void jarsOfTheClassPathAreOpenedAgain() throws Exception {
    try (Snapshot derived = tenants.derive(tenants.boot, "read")) {
      assertEquals("202\n", tenants.run(derived, "read"));
    }
  }

  @Test
  void aPreloadedProgramReadsNoClassAndInitialisesItsOwn() throws Exception {
    IsolateOptions options = tenants.options().build();
    try (Snapshot preloaded =
        tenants.boot.derive(options, HostAccess.builder().build(), Preloading::classPath)) {
      for (int run = 0; run < 2; run++) {
        try (Guest guest =
            Guest.start(
                preloaded, options, HostAccess.builder(), Program.ofClass("Tenant", "link"))) {
          assertEquals(
              new Outcome(0, "pairs: [[Pair[first=4, second=b]]]\ninitialised\n", ""),
              guest.awaitOutcome());
          for (VmClass type : guest.isolate().loaders().definedClasses())
            assertTrue(type.isHidden(), type::name);
        }
      }
    }
  }

  @Test
  void pastTheCapOnCompiledCodeAGuestsMethodsStayInterpreted() throws Exception {
    // A swappable isolate has its own classes, which no earlier run has compiled.
    IsolateOptions options = tenants.options().swappable(true).maxMetaspace(16 << 20).build();
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    Consumer<GuestThread> withRoomForOneMethod =
        thread -> {
          thread.isolate().collector().metaspace().addCode(options.maxMetaspace() / 8 - 1);
          MainThread.run(thread, Program.ofClass("Tenant", "heat"));
        };
    try (Isolate isolate =
        tenants.boot.restore(
            options, HostAccess.builder().stdout(output).build(), withRoomForOneMethod)) {
      assertEquals(new Ending.Exited(0), isolate.awaitEnd());
      assertEquals("599999\n", output.toString(UTF_8));
      assertFalse(isolate.collector().metaspace().hasRoomForCode());
      VmClass tenant = isolate.loaders().get(Origin.APP_LOADER).recorded("Tenant");
      assertInstanceOf(InterpretedCode.class, tenant.method("second", "(I)I").code);
    }
  }

  @Test
  void anExitStartsNoLoggingThatNothingCouldHaveTurnedOn() throws Exception {
    Program program = Program.ofClass("Tenant", "exit");
    try (Guest guest =
        Guest.start(tenants.boot, tenants.options().build(), Guest.allGrants(), program)) {
      assertEquals(3, guest.awaitOutcome().status());
      int logger = tenants.engine.image().find("java/lang/System$Logger$Level").id();
      assertEquals(0, guest.isolate().memory().getInt(Layout.initializedSlot(logger)));
    }
  }

  @Test
  void aPreparationThatCannotBeFrozenSaysWhy() {
    assertTrue(refusal("linger").getMessage().contains("thread \"lingerer\" is still alive"));
    assertTrue(
        refusal("open", tenants.jar.toString()).getMessage().contains("1 file or socket open"));
    assertEquals(new Ending.Exited(3), refusal("exit").ending());
    assertEquals(
        "unprepared",
        assertInstanceOf(Ending.Threw.class, refusal("throw").ending()).thrown().message());
  }

  private SnapshotException refusal(String... arguments) {
    return assertThrows(SnapshotException.class, () -> tenants.derive(tenants.boot, arguments));
  }

  @Test
  void closedIsolatesLeaveNothingOnTheHost() throws Exception {
    tenants.run(tenants.boot, "clean");
    long descriptors = openDescriptors();
    List<Reference<Object>> remains = new ArrayList<>();
    for (int i = 0; i < 100; i++) runAndClose(/* kills= */ i % 10 == 0, remains);
    // The compiler may be at work for one of them, so the first collection need not free them all.
    for (int tries = 0; tries < 40 && !remains.isEmpty(); tries++) {
      Thread.sleep(10L * tries);
      System.gc();
      remains.removeIf(each -> each.refersTo(null));
    }
    assertEquals(List.of(), remains.stream().map(Reference::get).toList());
    assertTrue(openDescriptors() <= descriptors);
  }

  private void runAndClose(boolean kills, List<Reference<Object>> remains)
      throws InterruptedException {
    Program program = Program.ofClass("Tenant", kills ? "linger" : "link");
    try (Guest guest =
        Guest.start(tenants.boot, tenants.options().build(), Guest.allGrants(), program)) {
      if (kills) guest.awaitOutput("lingering");
      else assertEquals(0, guest.awaitOutcome().status());
      remains.add(new WeakReference<>(guest.isolate()));
      remains.add(new WeakReference<>(guest.isolate().classes()));
      for (VmClass type : guest.isolate().loaders().definedClasses())
        if (guest.isolate().owns(type)) remains.add(new WeakReference<>(type));
    }
  }

  private static long openDescriptors() {
    return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getOpenFileDescriptorCount();
  }

  @Test
  void anInterruptedCallerDoesNotSpoilTheSnapshot() throws Exception {
    Thread.currentThread().interrupt();
    try (Guest guest =
        Guest.start(
            tenants.boot,
            tenants.options().build(),
            Guest.allGrants(),
            Program.ofClass("Tenant", "greet"))) {
      assertTrue(Thread.interrupted());
      assertEquals("Hello\n", guest.awaitOutcome().stdout());
    }
    assertEquals("Hello\n", tenants.run(tenants.boot, "greet"));
  }
}
