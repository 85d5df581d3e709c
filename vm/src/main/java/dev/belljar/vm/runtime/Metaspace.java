package dev.belljar.vm.runtime;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.gc.Pause.Cause;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the host memory that an isolate's own classes take. A guest can drop classes far faster
 * than it fills its heap, so their growth has to start full collections too.
 */
public final class Metaspace {
  private static final long LEAST_GROWTH = 24 << 20;

  // Estimates of the parsed form, the link tables and the decoded code.
  private static final int PER_CLASS = 1024;
  private static final int PER_CONSTANT = 24;
  private static final int PER_MEMBER = 192;
  private static final int PER_FILE_BYTE = 2;

  private final AtomicLong used = new AtomicLong();
  private volatile long threshold = LEAST_GROWTH;

  Metaspace() {}

  public long used() {
    return used.get();
  }

  /** What may be used before the next collection for the sake of classes. */
  public long threshold() {
    return threshold;
  }

  /**
   * Charges a class that is about to be defined. May collect, or throw the guest's {@code
   * OutOfMemoryError}.
   */
  public void reserve(GuestThread thread, ClassFile file) {
    long size = sizeOf(file);
    long limit = thread.isolate().options().maxMetaspace();
    Collector collector = thread.isolate().collector();
    if (used() + size > Math.min(threshold, limit))
      collector.collectFull(thread, Cause.METASPACE_THRESHOLD);
    if (used() + size > limit) collector.collectFull(thread, Cause.METASPACE_EXHAUSTED);
    if (used() + size > limit) throw collector.outOfMemory(thread, "Metaspace");
    used.addAndGet(size);
    if (used() > threshold) restartFrom(used());
  }

  void restartFrom(long live) {
    used.set(live);
    threshold = live + Math.max(live, LEAST_GROWTH);
  }

  static long sizeOf(ClassFile file) {
    return PER_CLASS
        + (long) PER_FILE_BYTE * file.bytes().length
        + (long) PER_CONSTANT * file.pool().size()
        + (long) PER_MEMBER * (file.fields().size() + file.methods().size());
  }
}
