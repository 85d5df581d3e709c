package dev.belljar;

import dev.belljar.internal.deploy.ServedFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Runs each executable jar in a folder as a program in its own isolate. Adding, overwriting and
 * removing a jar deploys, redeploys and stops it. The host holds each jar's listening sockets from
 * one version to the next, so no connection is refused meanwhile.
 */
public final class Applications implements AutoCloseable {
  private final ServedFolder served;

  private Applications(ServedFolder served) {
    this.served = served;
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
    List.of(engine, settings, drainTime, listener).forEach(Objects::requireNonNull);
    if (!Files.isDirectory(folder) || !Files.isReadable(folder))
      throw new IllegalArgumentException("cannot read the folder " + folder);
    ServedFolder served =
        new ServedFolder(
            folder.toAbsolutePath(),
            (jar, tenancy) -> engine.start(Program.jar(jar), settings.with(tenancy)).inVm(),
            drainTime,
            jar -> new Deployment.Events(jar, listener));
    served.start();
    return new Applications(served);
  }

  /** {@return a view of each jar's current version, for those that are running} */
  public SortedMap<Path, Inspector> inspectors() {
    SortedMap<Path, Inspector> inspectors = new TreeMap<>();
    served.forEachRunning((jar, isolate) -> inspectors.put(jar, new Inspector(isolate)));
    return inspectors;
  }

  /**
   * Stops every application, and waits for that. Each gets to finish its connections, and then to
   * run its shutdown hooks.
   */
  @Override
  public void close() {
    served.close();
  }
}
