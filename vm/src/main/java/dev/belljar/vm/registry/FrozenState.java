package dev.belljar.vm.registry;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.gc.HeapImage;
import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;
import org.jspecify.annotations.Nullable;

/**
 * All that the host holds for a frozen isolate, bar its memory. Nothing in it changes any more, and
 * the isolates that start from it keep their own records on top.
 */
public final class FrozenState {
  final ClassTable classes;

  /** Null for the booted JDK, which has no cached classes. */
  final @Nullable ClassLease lease;

  final HeapImage heap;
  final Loaders loaders;
  final Modules modules;
  final InternTable interned;
  final int[] globals;

  FrozenState(
      ClassTable classes,
      @Nullable ClassLease lease,
      HeapImage heap,
      Loaders loaders,
      Modules modules,
      InternTable interned,
      int[] globals) {
    this.classes = classes;
    this.lease = lease;
    this.heap = heap;
    this.loaders = loaders;
    this.modules = modules;
    this.interned = interned;
    this.globals = globals;
  }

  public ClassTable classes() {
    return classes;
  }

  public HeapImage heap() {
    return heap;
  }

  /** Keeps the classes in the engine's cache until a matching {@link #release}. */
  public void retain() {
    if (lease != null) lease.retain();
  }

  public void release() {
    if (lease != null) lease.release();
  }

  /** Writes all but the classes, to which the rest refers by id. Only for a freshly booted JDK. */
  public void writeTo(ImageWriter out) {
    out.writeBytes(heap.toBytes());
    loaders.writeTo(out);
    modules.writeTo(out);
    interned.writeTo(out);
    out.writeInts(globals);
  }

  public static FrozenState readFrom(ImageReader in, ClassTable classes) {
    HeapImage heap = HeapImage.fromBytes(in.readBytes());
    Loaders loaders = Loaders.readFrom(in, classes);
    return new FrozenState(
        classes,
        null,
        heap,
        loaders,
        Modules.readFrom(in, loaders),
        InternTable.readFrom(in),
        in.readInts());
  }
}
