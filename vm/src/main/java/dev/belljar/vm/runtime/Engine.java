package dev.belljar.vm.runtime;

import dev.belljar.vm.host.JdkImage;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.registry.ClassCache;
import dev.belljar.vm.registry.ImageClasses;
import dev.belljar.vm.registry.WellKnown;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What the isolates of one host application share: the JDK's classes and the cached ones, with
 * their profiles and their code.
 */
public final class Engine implements AutoCloseable {
  private final EngineOptions options;
  private final ImageClasses image;
  private final ClassCache classCache;
  private final WellKnown known;
  private final UpperLayers layers;
  private final Set<Isolate> isolates = ConcurrentHashMap.newKeySet();
  private boolean hasRunIsolate;
  private volatile boolean isRedefinable;
  private @Nullable Watchdog watchdog;
  private @Nullable CollectorThreads collectorThreads;
  private volatile @Nullable Memory commonMemory;

  public Engine(EngineOptions options, UpperLayers layers) {
    this.options = options;
    this.image = new ImageClasses(new JdkImage(), Meter::engineWork);
    this.classCache =
        new ClassCache(image.table(), options.singleIsolate() ? 0 : options.classCache());
    this.known = new WellKnown(image);
    this.layers = layers;
  }

  public EngineOptions options() {
    return options;
  }

  public ImageClasses image() {
    return image;
  }

  public ClassCache classCache() {
    return classCache;
  }

  public WellKnown known() {
    return known;
  }

  UpperLayers layers() {
    return layers;
  }

  public UpperLayers.Shortcuts shortcuts() {
    return layers.shortcuts();
  }

  public UpperLayers.ClassLinker linker() {
    return layers.linker();
  }

  /**
   * The memory of the snapshot that all isolates start from, or null. Shared code takes constants
   * from it.
   */
  public @Nullable Memory commonMemory() {
    return commonMemory;
  }

  /**
   * A promise that every isolate from now on descends from this snapshot, which stays mapped and
   * unchanged.
   */
  public void setCommonMemory(Memory snapshot) {
    commonMemory = snapshot;
  }

  /** Whether some isolate may redefine shared classes, so that shared code needs swap guards. */
  public boolean isRedefinable() {
    return isRedefinable;
  }

  public void makeRedefinable() {
    isRedefinable = true;
  }

  public synchronized Watchdog watchdog() {
    if (watchdog == null) watchdog = new Watchdog();
    return watchdog;
  }

  synchronized CollectorThreads collectorThreads() {
    if (collectorThreads == null) collectorThreads = new CollectorThreads();
    return collectorThreads;
  }

  synchronized void add(Isolate isolate) {
    // Its compiled code has taken one isolate's state for constant.
    if (options.singleIsolate() && hasRunIsolate)
      throw new IllegalStateException("This engine was made for a single isolate");
    hasRunIsolate = true;
    isolates.add(isolate);
  }

  void remove(Isolate isolate) {
    isolates.remove(isolate);
  }

  /** Closes every isolate that is still open. */
  @Override
  public void close() {
    for (Isolate isolate : isolates) isolate.close();
  }
}
