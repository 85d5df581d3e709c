package dev.belljar.vm.runtime;

import dev.belljar.vm.gc.Pause.Cause;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an isolate's own classes within their limit. A guest can drop classes far faster than it
 * fills its heap, so their growth has to start full collections too.
 */
public final class Metaspace {
  private static final long LEAST_GROWTH = 8 << 20;

  private static final int TEXT_OVERHEAD = 64;

  private final Isolate isolate;
  private volatile long usedAfterCollection;

  Metaspace(Isolate isolate) {
    this.isolate = isolate;
  }

  /**
   * Makes room for a class that is about to be defined, or throws the guest's {@code
   * OutOfMemoryError}.
   *
   * @param unloadable whether it is of a kind that a collection can free
   */
  public void reserve(GuestThread thread, long cost, boolean unloadable) {
    long threshold = usedAfterCollection + Math.max(usedAfterCollection, LEAST_GROWTH);
    long limit = isolate.options().maxMetaspace() - cost;
    Collector collector = isolate.collector();
    if (used() > limit || (unloadable && used() > threshold))
      collector.collectFull(thread, Cause.METASPACE_THRESHOLD);
    if (used() > limit) collector.collectFull(thread, Cause.METASPACE_EXHAUSTED);
    if (used() > limit) throw collector.outOfMemory(thread, "Metaspace");
  }

  /**
   * Charges for a copy of the guest's text that the host will keep for as long as a loader lives.
   */
  public void chargeForText(GuestThread thread, Loader loader, @Nullable String text) {
    long cost = text == null ? 0 : TEXT_OVERHEAD + 2L * text.length();
    reserve(thread, cost, !loader.isBuiltIn());
    isolate.loaders().charge(loader, cost);
  }

  void afterFullCollection() {
    usedAfterCollection = used();
  }

  private long used() {
    return isolate.loaders().metaspaceUsed();
  }
}
