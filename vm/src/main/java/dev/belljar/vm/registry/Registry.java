package dev.belljar.vm.registry;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.gc.HeapImage;
import dev.belljar.vm.memory.Ref;
import java.util.function.IntUnaryOperator;

/** All of one isolate's records. Those of a restored isolate lie on top of its snapshot's. */
public final class Registry {
  private final ClassTable classes;
  private final ClassLease lease;
  private final Loaders loaders;
  private final Modules modules;
  private final InternTable interned;
  private final int[] globals;
  private final HostRoots strongRoots = new HostRoots();
  private final HostRoots weakRoots = new HostRoots();

  /**
   * For an isolate in which the JDK has yet to boot.
   *
   * @param ownsClasses whether the isolate keeps its classes private, so that it may change them
   */
  public Registry(ImageClasses image, ClassCache cache, boolean ownsClasses) {
    lease = new ClassLease(cache, null, !ownsClasses);
    classes = new ClassTable(image.table());
    loaders = new Loaders(classes);
    modules = new Modules(loaders);
    interned = new InternTable(null);
    globals = new int[Global.values().length];
  }

  /**
   * @param ownsClasses whether the isolate gets copies of the snapshot's classes, which it may
   *     change
   */
  public Registry(FrozenState frozen, ClassCache cache, boolean ownsClasses) {
    lease = new ClassLease(cache, frozen.lease, !ownsClasses);
    classes = new ClassTable(frozen.classes);
    if (ownsClasses) classes.copySnapshotClasses();
    loaders = new Loaders(frozen.loaders, classes, !ownsClasses);
    modules = new Modules(frozen.modules, loaders);
    interned = new InternTable(frozen.interned);
    globals = frozen.globals.clone();
  }

  public ClassTable classes() {
    return classes;
  }

  public ClassLease lease() {
    return lease;
  }

  public Loaders loaders() {
    return loaders;
  }

  public Modules modules() {
    return modules;
  }

  public InternTable interned() {
    return interned;
  }

  public HostRoots strongRoots() {
    return strongRoots;
  }

  public HostRoots weakRoots() {
    return weakRoots;
  }

  public @Ref int global(Global which) {
    return globals[which.ordinal()];
  }

  public void setGlobal(Global which, @Ref int object) {
    globals[which.ordinal()] = object;
  }

  /** Shows the collector the references that keep their objects alive. */
  public void updateStrong(IntUnaryOperator update) {
    for (int i = 0; i < globals.length; i++) globals[i] = update.applyAsInt(globals[i]);
    strongRoots.update(update);
  }

  /** Shows it the loaders and modules, which live as long as their classes. */
  public void updateClassOwners(IntUnaryOperator update) {
    loaders.updateReferences(update);
    modules.updateReferences(update);
  }

  public void updateWeak(IntUnaryOperator update) {
    interned.updateReferences(update);
    weakRoots.update(update);
  }

  /** Gives back what the isolate has of the engine's. No thread of the isolate may be left. */
  public void close() {
    classes.variants().close();
    lease.release();
  }

  /**
   * The records must not change any more. The caller {@linkplain FrozenState#release releases} the
   * result.
   */
  public FrozenState freeze(HeapImage heap) {
    lease.retain();
    Loaders merged = new Loaders(loaders, classes, true);
    return new FrozenState(
        classes, lease, heap, merged, new Modules(modules, merged), interned, globals);
  }
}
