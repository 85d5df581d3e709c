package dev.belljar.vm.runtime;

import dev.belljar.vm.gc.Pause.Cause;
import dev.belljar.vm.registry.Loader;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an isolate's own classes within their limit. A guest can drop classes far faster than it
 * fills its heap, so their growth has to start collections too.
 */
public final class Metaspace {
  private static final long LEAST_GROWTH = 8 << 20;

  private static final int TEXT_OVERHEAD = 64;

  private static final long SMALL_COPY = 1 << 20;
  private static final int RECORD_SIZE = 128;

  private final Isolate isolate;
  private final AtomicLong compiledBytes = new AtomicLong();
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
    CollectionDriver collector = isolate.collector();
    if (used() > limit) {
      collector.collectFull(thread, Cause.METASPACE_THRESHOLD);
    } else if (unloadable && used() > threshold) {
      // A cycle takes a while, and is not to be asked for again at every class.
      afterMarking();
      collector.collectConcurrentlyIfAble(thread, Cause.METASPACE_THRESHOLD);
    }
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

  /**
   * Charges a record that the host keeps for as long as a loader lives. It does not collect, so the
   * limit has some slack for loaders that are dead already.
   */
  public void chargeForRecord(GuestThread thread, Loader loader) {
    if (used() / 2 > isolate.options().maxMetaspace())
      throw isolate.collector().outOfMemory(thread, "Metaspace");
    isolate.loaders().charge(loader, RECORD_SIZE);
  }

  /**
   * Throws the guest's {@code OutOfMemoryError} if a string or class file is too large for the VM
   * to copy. Each thread may hold such a copy in the host's heap.
   */
  public void checkCopy(GuestThread thread, long bytes) {
    if (bytes > SMALL_COPY && bytes > share())
      throw isolate.collector().outOfMemory(thread, "Metaspace");
  }

  /** Whether the isolate may have more of its own methods compiled. */
  public boolean hasRoomForCode() {
    return compiledBytes.get() < Math.max(SMALL_COPY, 2 * share());
  }

  public void addCode(long bytes) {
    compiledBytes.addAndGet(bytes);
  }

  /** A monitor that is held cannot be freed, and only made-up bytecode holds very many. */
  boolean hasRoomForMonitors(int count) {
    return (long) count * RECORD_SIZE < Math.max(LEAST_GROWTH, isolate.options().maxMetaspace());
  }

  private long share() {
    return isolate.options().maxMetaspace() / 16;
  }

  void afterMarking() {
    usedAfterCollection = used();
  }

  private long used() {
    return isolate.loaders().metaspaceUsed();
  }
}
