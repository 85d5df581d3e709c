package dev.belljar;

import dev.belljar.internal.Stamp;
import dev.belljar.vm.host.HeldPorts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/**
 * Runs each executable jar in a folder as a program in its own isolate. Adding, overwriting and
 * removing a jar deploys, redeploys and stops it. The host holds each jar's listening sockets from
 * one version to the next, so no connection is refused meanwhile.
 */
public final class Applications implements AutoCloseable {
  private static final Duration SCAN_INTERVAL = Duration.ofMillis(100);

  /** Some tools remove a file before they write it. It is gone when this many scans miss it. */
  private static final int SCANS_TO_MISS = 10;

  private final Engine engine;
  private final Path folder;
  private final Settings settings;
  private final Duration drainTime;
  private final Consumer<DeploymentEvent> listener;

  private final Map<Path, Application> applications = new ConcurrentHashMap<>();

  // Only the scanner's thread uses these.
  private final Map<Path, Map<Path, Stamp>> libraries = new HashMap<>();
  private final List<Thread> removals = new ArrayList<>();

  private final CountDownLatch closing = new CountDownLatch(1);
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  private final class Application {
    final HeldPorts ports = new HeldPorts();
    final Supervisor<ApplicationVersion> supervisor;
    int missed;

    Application(Path jar) {
      supervisor =
          new Supervisor<>(
              jar,
              (code, previous) ->
                  new ApplicationVersion(engine, code, settings, ports, drainTime)
                      .takeOverFrom(previous),
              listener);
      supervisor.supervise(true);
    }

    /** The ports go at once, since another jar may want them. */
    void remove() {
      supervisor.stop();
      ports.close();
      removals.removeIf(each -> !each.isAlive());
      removals.add(Thread.startVirtualThread(supervisor::close));
    }
  }

  private Applications(
      Engine engine,
      Path folder,
      Settings settings,
      Duration drainTime,
      Consumer<DeploymentEvent> listener) {
    this.engine = Objects.requireNonNull(engine);
    this.folder = folder;
    this.settings = Objects.requireNonNull(settings);
    this.drainTime = Objects.requireNonNull(drainTime);
    this.listener = Objects.requireNonNull(listener);
  }

  /**
   * Starts to serve a folder, and returns at once. The caller closes the result, before the engine.
   *
   * @param settings for each version of each jar; a server needs {@link Limits#FOREVER} for its
   *     limits on time
   * @param drainTime how long a replaced version keeps its connections
   * @param listener may be called on any thread, and on several at once; it must not close this
   * @throws IllegalArgumentException if there is no such folder
   */
  public static Applications serve(
      Engine engine,
      Path folder,
      Settings settings,
      Duration drainTime,
      Consumer<DeploymentEvent> listener) {
    if (!Files.isDirectory(folder) || !Files.isReadable(folder))
      throw new IllegalArgumentException("cannot read the folder " + folder);
    var served = new Applications(engine, folder.toAbsolutePath(), settings, drainTime, listener);
    Thread.ofPlatform().name("belljar-applications").daemon().start(served::run);
    return served;
  }

  /** {@return a view of each jar's current version, for those that are running} */
  public SortedMap<Path, Inspector> inspectors() {
    SortedMap<Path, Inspector> inspectors = new TreeMap<>();
    applications.forEach(
        (jar, application) -> {
          ApplicationVersion version = application.supervisor.current();
          if (version != null) inspectors.put(jar, version.isolate().inspector());
        });
    return inspectors;
  }

  private void run() {
    try {
      do scan();
      while (!closing.await(SCAN_INTERVAL.toMillis(), TimeUnit.MILLISECONDS));
      applications.values().forEach(Application::remove);
      for (Thread removal : removals) removal.join();
    } catch (InterruptedException e) {
      throw new IllegalStateException("Nothing interrupts this thread", e);
    } finally {
      closed.complete(true);
    }
  }

  private void scan() {
    List<Path> jars;
    try (Stream<Path> files = Files.list(folder)) {
      jars = files.filter(Applications::isJar).toList();
    } catch (NoSuchFileException removed) {
      jars = List.of();
    } catch (IOException | UncheckedIOException passing) {
      // Being out of descriptors, say, is no reason to stop what is running.
      return;
    }
    libraries.keySet().retainAll(Set.copyOf(jars));
    for (Application each : applications.values()) each.missed++;
    for (Path jar : jars)
      if (applications.containsKey(jar) || !isKnownLibrary(jar))
        applications.computeIfAbsent(jar, Application::new).missed = 0;
    for (var each = applications.values().iterator(); each.hasNext(); ) {
      Application application = each.next();
      if (application.missed < SCANS_TO_MISS) continue;
      each.remove();
      application.remove();
    }
  }

  private static boolean isJar(Path file) {
    String name = String.valueOf(file.getFileName());
    return name.endsWith(".jar") && !name.startsWith(".") && Files.isRegularFile(file);
  }

  /** Opens a library only when it has changed. */
  private boolean isKnownLibrary(Path jar) {
    var stamps = Stamp.allOf(jar);
    if (!stamps.equals(libraries.get(jar)) && !isLibrary(jar)) return false;
    libraries.put(jar, stamps);
    return true;
  }

  private static boolean isLibrary(Path jar) {
    try (JarFile file = new JarFile(jar.toFile(), false)) {
      Manifest manifest = file.getManifest();
      return manifest == null
          || manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS) == null;
    } catch (IOException | IllegalArgumentException incomplete) {
      return false;
    }
  }

  /**
   * Stops every application, and waits for that. Each gets to finish its connections, and then to
   * run its shutdown hooks.
   */
  @Override
  public void close() {
    closing.countDown();
    closed.join();
  }
}
