package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.DeploymentEvent.Deployed;
import dev.belljar.DeploymentEvent.Ended;
import dev.belljar.DeploymentEvent.Failed;
import dev.belljar.DeploymentEvent.Retired;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Repository;
import java.io.File;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The limit on time only guards against hangs. */
@Timeout(120)
public class DeploymentTest {
  public interface Plugin {
    /** Reads the version's name from its jar, anew on each call. */
    String name();

    String nameAfter(Runnable callback);

    int count();

    int save();

    void resume(int count);

    void exit();

    void litter();
  }

  @TempDir static Path classes;
  @TempDir Path folder;
  private final BlockingQueue<DeploymentEvent> events = new LinkedBlockingQueue<>();

  @BeforeAll
  static void compile() {
    Path source = Repository.resolve("api/src/test/resources/deployed/Versioned.java");
    Jdk.compile(classes, List.of("-cp", Guests.TEST_CLASSES, source));
  }

  @Test
  void aChangedJarTakesOverBehindTheSameProxy() throws Exception {
    try (Deployment<Plugin> deployment = deploying("one").start()) {
      Plugin plugin = deployment.proxy();
      assertEquals("one", plugin.name());
      Files.write(jar(), jarOf("two"));
      await(new Deployed(jar(), 2), new Retired(jar(), 1, true));
      assertEquals("two", plugin.name());
    }
    await(new Retired(jar(), 2, true));
  }

  @Test
  void aFolderIsWatchedAndItsProviderFound() throws Exception {
    Path source = Files.createDirectory(folder.resolve("plugin"));
    for (File file : classes.toFile().listFiles(File::isFile))
      Files.copy(file.toPath(), source.resolve(file.getName()));
    Path services = Files.createDirectories(source.resolve("META-INF/services"));
    Files.writeString(services.resolve(Plugin.class.getName()), "Versioned");
    Files.writeString(source.resolve("name"), "one");
    try (Deployment<Plugin> deployment = watching(source).start()) {
      Path next = Files.writeString(folder.resolve("name"), "two");
      Files.move(next, source.resolve("name"), StandardCopyOption.ATOMIC_MOVE);
      await(new Deployed(source, 2));
      assertEquals("two", deployment.proxy().name());
    }
  }

  @Test
  void aHalfWrittenJarIsWaitedForAndDisturbsNothing() throws Exception {
    try (Deployment<Plugin> deployment = deploying("one").start()) {
      byte[] whole = jarOf("two");
      Files.write(jar(), Arrays.copyOf(whole, whole.length / 2));
      assertTrue(next(Failed.class).cause().getMessage().contains("not a complete jar"));
      assertEquals("one", deployment.proxy().name());
      Files.write(jar(), whole);
      await(new Deployed(jar(), 2));
      assertEquals("two", deployment.proxy().name());
    }
  }

  @Test
  void aVersionThatFailsReplacesNothing() throws Exception {
    try (Deployment<Plugin> deployment =
        deploying("one").watch(false).handOver(DeploymentTest::carryCount).start()) {
      byte[] holed = jarOf("two");
      Arrays.fill(holed, holed.length / 3, holed.length / 2, (byte) 0);
      int count = 0;
      for (byte[] broken : List.of(jarOf("throws"), jarOf("exits"), jarOf("refuses"), holed)) {
        Files.write(jar(), broken);
        var failure = assertThrows(DeploymentException.class, deployment::redeploy);
        assertEquals(failure, next(Failed.class).cause());
        assertEquals("one", deployment.proxy().name());
        assertEquals(++count, deployment.proxy().count());
      }
    }
  }

  @Test
  void aVersionThatHangsGivesWayToTheNext() throws Exception {
    PipedInputStream output = new PipedInputStream();
    Settings patient =
        Settings.builder()
            .classPath(Guests.TEST_CLASSES)
            .stdout(new PipedOutputStream(output))
            .limits(Limits.builder().time(Limits.FOREVER).build())
            .build();
    try (Deployment<Plugin> deployment = deploying("one").settings(patient).start()) {
      Files.write(jar(), jarOf("hangs"));
      assertEquals('h', output.read());
      assertEquals("one", deployment.proxy().name());
      Files.write(jar(), jarOf("three"));
      assertEquals(
          "version 2 did not start: a newer version came first",
          next(Failed.class).cause().getMessage());
      await(new Deployed(jar(), 3));
      assertEquals("three", deployment.proxy().name());
    }
  }

  @Test
  void aFirstVersionThatFailsIsThrown() {
    var failure = assertThrows(DeploymentException.class, () -> deploying("throws").start());
    assertInstanceOf(GuestException.class, failure.getCause());
    assertThrows(DeploymentException.class, () -> watching(folder.resolve("absent.jar")).start());
  }

  @Test
  void aRunningCallFinishesInItsVersion() throws Exception {
    try (Deployment<Plugin> deployment = deploying("one").watch(false).start()) {
      Plugin plugin = deployment.proxy();
      Files.write(jar(), jarOf("two"));
      Runnable meanwhile =
          () -> {
            CompletableFuture.runAsync(deployment::redeploy).join();
            assertEquals("two", CompletableFuture.supplyAsync(plugin::name).join());
            assertEquals("one", plugin.name());
          };
      assertEquals("one", plugin.nameAfter(meanwhile));
      await(new Retired(jar(), 1, true));
    }
  }

  @Test
  void aCallThatOutlastsTheDrainTimeIsEnded() throws Exception {
    try (Deployment<Plugin> deployment =
        deploying("one").watch(false).drainTime(Duration.ZERO).start()) {
      CountDownLatch entered = new CountDownLatch(1);
      Files.write(jar(), jarOf("two"));
      Runnable thenHang =
          () -> {
            entered.countDown();
            throw new IllegalStateException();
          };
      var call =
          CompletableFuture.supplyAsync(
              () ->
                  assertThrows(
                      IsolateEndedException.class, () -> deployment.proxy().nameAfter(thenHang)));
      entered.await();
      deployment.redeploy();
      await(new Retired(jar(), 1, false));
      assertInstanceOf(Outcome.Killed.class, call.get().outcome());
    }
  }

  @Test
  void noCallOrUpdateIsLostInAHandOver() throws Exception {
    AtomicBoolean done = new AtomicBoolean();
    try (Deployment<Plugin> deployment =
            deploying("one").handOver(DeploymentTest::carryCount).start();
        ExecutorService pool = Executors.newFixedThreadPool(2)) {
      Callable<Integer> caller =
          () -> {
            int calls = 0;
            for (; !done.get(); calls++) deployment.proxy().count();
            return calls;
          };
      Future<Integer> first = pool.submit(caller);
      Future<Integer> second = pool.submit(caller);
      try {
        for (int version = 2; version <= 6; version++) assertEquals(version, deployment.redeploy());
      } finally {
        done.set(true);
      }
      assertEquals(first.get() + second.get() + 1, deployment.proxy().count());
    }
  }

  @Test
  void aVersionThatEndsRestartsFromItsOwnCopy() throws Exception {
    Plugin plugin;
    try (Deployment<Plugin> deployment = deploying("one").start()) {
      plugin = deployment.proxy();
      Files.delete(jar());
      assertThrows(IsolateEndedException.class, plugin::exit);
      assertEquals(new Outcome.Exited(3), next(Ended.class).outcome());
      await(new Deployed(jar(), 1));
      assertEquals("one", plugin.name());
    }
    assertThrows(IllegalStateException.class, plugin::name);
  }

  @Test
  @Tag("long")
  @Timeout(3600)
  void redeployingALittererLeavesNothingBehind() throws Exception {
    int redeploys = Integer.getInteger("redeploys", 10_000);
    try (Deployment<Plugin> deployment = deploying("one").watch(false).start()) {
      List<Footprint> fifths = new ArrayList<>();
      while (fifths.size() < 5) fifths.add(litter(deployment, redeploys / 5));
      Footprint warm = fifths.getFirst();
      Footprint last = fifths.getLast();
      String figures = "after each fifth of " + redeploys + ": " + fifths;
      System.out.println(figures);
      assertTrue(last.threads() <= warm.threads() + 16, figures);
      assertTrue(last.descriptors() <= warm.descriptors() + 8, figures);
      assertTrue(last.heapMiB() <= warm.heapMiB() + 32, figures);
      // The engine goes on compiling the JDK for thousands of isolates, but not for ever.
      assertTrue(last.codeMiB() <= fifths.get(3).codeMiB() + 8, figures);
      assertTrue(last.residentMiB() <= warm.residentMiB() + 256, figures);
    }
  }

  /** Also prints how soon a written jar is live, on an engine that the first half has warmed. */
  @Test
  @Tag("long")
  void everyOverwriteIsDeployed() throws Exception {
    List<byte[]> jars = List.of(jarOf("0"), jarOf("1"));
    List<Long> millis = new ArrayList<>();
    try (Deployment<Plugin> deployment = deploying("first").start()) {
      for (int version = 2; version < 202; version++) {
        Files.write(jar(), jars.get(version % 2));
        long written = System.nanoTime();
        await(new Deployed(jar(), version));
        assertEquals(Integer.toString(version % 2), deployment.proxy().name());
        millis.add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - written));
      }
    }
    List<Long> warm = millis.subList(100, 200).stream().sorted().toList();
    System.out.println("live after ms: median " + warm.get(50) + ", worst " + warm.getLast());
  }

  private record Footprint(
      long heapMiB, long codeMiB, long residentMiB, int threads, int descriptors) {}

  private Footprint litter(Deployment<Plugin> deployment, int redeploys) throws Exception {
    for (int i = 0; i < redeploys; i++) {
      deployment.proxy().litter();
      deployment.redeploy();
      next(Retired.class);
    }
    ManagementFactory.getMemoryMXBean().gc();
    long residentPages =
        Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
    return new Footprint(
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
        ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() >> 20,
        residentPages >> 8,
        ManagementFactory.getThreadMXBean().getThreadCount(),
        new File("/proc/self/fd").list().length);
  }

  private static void carryCount(Plugin old, Plugin next) {
    next.resume(old.save());
  }

  private Path jar() {
    return folder.resolve("plugin.jar");
  }

  private byte[] jarOf(String name) throws IOException {
    Files.writeString(classes.resolve("name"), name);
    byte[] bytes = Files.readAllBytes(Jdk.jar(folder.resolve("built.jar"), classes));
    Files.delete(classes.resolve("name"));
    return bytes;
  }

  private Deployment.Builder<Plugin> deploying(String name) throws IOException {
    return watching(Files.write(jar(), jarOf(name))).className("Versioned");
  }

  private Deployment.Builder<Plugin> watching(Path source) {
    return Deployment.of(Guests.ENGINE, Plugin.class, source)
        .settings(Settings.builder().classPath(Guests.TEST_CLASSES).build())
        .listener(events::add);
  }

  private void await(DeploymentEvent... expected) throws InterruptedException {
    Set<DeploymentEvent> missing = new HashSet<>(List.of(expected));
    while (!missing.isEmpty()) missing.remove(events.take());
  }

  private <E> E next(Class<E> kind) throws InterruptedException {
    DeploymentEvent event = events.take();
    return kind.isInstance(event) ? kind.cast(event) : next(kind);
  }
}
