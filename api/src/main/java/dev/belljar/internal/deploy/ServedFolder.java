package dev.belljar.internal.deploy;

import dev.belljar.internal.files.Stamps;
import dev.belljar.vm.host.net.HeldPorts;
import dev.belljar.vm.host.net.Tenancy;
import dev.belljar.vm.runtime.Isolate;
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
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Gives each executable jar in a folder a supervisor, for as long as the jar is there. */
public final class ServedFolder implements AutoCloseable {
  private static final Duration SCAN_INTERVAL = Duration.ofMillis(100);

  /** Some tools remove a file before they write it. It is gone when this many scans miss it. */
  private static final int SCANS_TO_MISS = 10;

  private final Path folder;
  private final BiFunction<Path, Tenancy, Isolate> launcher;
  private final Duration drainTime;
  private final Function<Path, Supervisor.Listener> listeners;
  private final Map<Path, Application> applications = new ConcurrentHashMap<>();

  // Only the scanner's thread uses these.
  private final Map<Path, Stamps> libraries = new HashMap<>();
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
              code ->
                  new ApplicationVersion(
                      tenancy -> launcher.apply(code.classPath().getFirst(), tenancy),
                      ports,
                      drainTime),
              listeners.apply(jar));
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

  /**
   * @param launcher starts the private copy of a jar
   * @param listeners gives the listener for a jar in the folder
   */
  public ServedFolder(
      Path folder,
      BiFunction<Path, Tenancy, Isolate> launcher,
      Duration drainTime,
      Function<Path, Supervisor.Listener> listeners) {
    this.folder = folder;
    this.launcher = launcher;
    this.drainTime = drainTime;
    this.listeners = listeners;
  }

  public void start() {
    Thread.ofPlatform().name("belljar-applications").daemon().start(this::run);
  }

  /** Passes each jar that is running, with the isolate of its current version. */
  public void forEachRunning(BiConsumer<Path, Isolate> action) {
    applications.forEach(
        (jar, application) -> {
          ApplicationVersion version = application.supervisor.current();
          if (version != null) action.accept(jar, version.isolate());
        });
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
      jars = files.filter(ServedFolder::isJar).toList();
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
    Stamps stamps = Stamps.ofTree(jar);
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

  @Override
  public void close() {
    closing.countDown();
    closed.join();
  }
}
