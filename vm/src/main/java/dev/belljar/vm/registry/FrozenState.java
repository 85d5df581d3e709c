package dev.belljar.vm.registry;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.HeapImage;
import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;

/**
 * All that the host holds for a frozen isolate, bar its memory. Nothing in it changes any more, and
 * the isolates that start from it keep their own records on top.
 */
public final class FrozenState {
  final ClassTable classes;
  final HeapImage heap;
  final Loaders loaders;
  final Modules modules;
  final InternTable interned;
  final int[] globals;

  FrozenState(
      ClassTable classes,
      HeapImage heap,
      Loaders loaders,
      Modules modules,
      InternTable interned,
      int[] globals) {
    this.classes = classes;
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

  /**
   * Whether every descendant is sure to find one frozen class from another, and to have access to
   * its module. Records are only ever added, so what held at the freeze holds in all of them.
   */
  public boolean isSettled(VmClass from, VmClass to) {
    VmClass type = to.elementType();
    if (type == from || type.isPrimitive() || from.origin().imageModule() != null) return true;
    Loader loader = loaders.get(from.loaderId());
    return (loader.isBuiltIn() || loader.recorded(type.name()) == type)
        && modules.reads(from, type)
        && modules.isExported(type, from);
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
        heap,
        loaders,
        Modules.readFrom(in, loaders),
        InternTable.readFrom(in),
        in.readInts());
  }
}
