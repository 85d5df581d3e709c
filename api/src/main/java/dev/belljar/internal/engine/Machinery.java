package dev.belljar.internal.engine;

import dev.belljar.internal.calls.Bridge;
import dev.belljar.internal.calls.Copiers;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.snapshot.Snapshot;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What an engine and all of its snapshots have in common. */
final class Machinery {
  final EngineOptions options;
  final Engine engine;
  final Copiers copiers = new Copiers();
  final Bridge.Failures failures;

  /** Those that are open. Nothing but closing gives their memory back. */
  final Set<Snapshot> snapshots = ConcurrentHashMap.newKeySet();

  /** The origins of debugged isolates, each of which has an engine to itself. */
  final Set<Origin> debugged = ConcurrentHashMap.newKeySet();

  private @Nullable Engine booting;
  private @Nullable Origin metered;
  private volatile boolean closed;

  Machinery(EngineOptions options, Bridge.Failures failures) {
    this.options = options;
    this.failures = failures;
    engine = Engines.create(options);
  }

  /**
   * The engine for an isolate that no snapshot suits. Shared code takes constants from the boot
   * snapshot, so such isolates cannot have the same code as the others.
   */
  synchronized Engine bootingEngine() {
    if (options.singleIsolate()) return engine;
    if (booting == null) booting = Engines.create(options);
    return booting;
  }

  /** Code that counts fuel is slower, so isolates that ask for it have an engine of their own. */
  synchronized Origin meteredOrigin(DiskCache disk) {
    if (metered == null) metered = Origin.boot(options.withMetering(), disk, failures);
    if (closed) metered.closeEngine();
    return metered;
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    engine.close();
    Engine other;
    Origin counting;
    synchronized (this) {
      other = booting;
      counting = metered;
    }
    if (counting != null) counting.closeEngine();
    if (other != null) other.close();
    debugged.forEach(Origin::closeEngine);
    snapshots.forEach(Snapshot::close);
    snapshots.clear();
  }
}
