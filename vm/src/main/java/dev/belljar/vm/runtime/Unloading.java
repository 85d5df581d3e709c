package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.ClassGraph;
import dev.belljar.vm.registry.Loaders;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides, in one full collection, which of an isolate's classes go (JLS 12.7). A class keeps its
 * loader, and a loader keeps every class that it has defined or initiated, weak hidden ones aside.
 *
 * <p>The edges are taken from the host's tables. The guest's heap has them too, but a guest could
 * cut those, and so have a class unloaded that others still link to.
 */
final class Unloading implements ClassGraph {
  private final Isolate isolate;
  private final Loaders loaders;
  private final List<VmClass> unloadable = new ArrayList<>();
  private final Map<Integer, List<VmClass>> strongByLoader = new HashMap<>();

  /** The loaders that are not known to be alive yet. */
  private final BitSet doubtful;

  /** The loaders of classes that stay in any case. */
  private final BitSet permanent = new BitSet();

  private Unloading(Isolate isolate) {
    this.isolate = isolate;
    loaders = isolate.loaders();
    doubtful = loaders.ids();
    permanent.set(Origin.BOOT_LOADER, Origin.APP_LOADER + 1);
    permanent.or(loaders.inheritedIds());
    for (VmClass type : loaders.definedClasses()) classify(type);
  }

  /** Null if there is nothing that could be unloaded. */
  static @Nullable Unloading start(Isolate isolate) {
    Unloading unloading = new Unloading(isolate);
    boolean hasOwnLoaders = unloading.doubtful.length() > Origin.APP_LOADER + 1;
    return hasOwnLoaders || !unloading.unloadable.isEmpty() ? unloading : null;
  }

  private void classify(VmClass type) {
    boolean weak = loaders.isWeak(type);
    if (!weak && type.loaderId() <= Origin.APP_LOADER) {
      permanent.set(type.loaderId());
      return;
    }
    if (!weak) strongByLoader.computeIfAbsent(type.loaderId(), _ -> new ArrayList<>()).add(type);
    for (VmClass each = type; each != null; each = each.existingArrayClass()) unloadable.add(each);
  }

  @Override
  public List<VmClass> unloadable() {
    return unloadable;
  }

  @Override
  public void traceRoots(Trace trace) {
    isolate
        .modules()
        .updateBuiltIn(
            module -> {
              trace.keep(module);
              return module;
            });
    for (int id = permanent.nextSetBit(0); id >= 0; id = permanent.nextSetBit(id + 1)) {
      keepLoader(id, trace);
    }
    for (GuestThread thread : isolate.threads().all())
      new StackCursor(thread).forEachClass(trace::keep);
  }

  @Override
  public void traceClass(VmClass type, Trace trace) {
    keepLoader(type.loaderId(), trace);
    for (VmClass each : type.interfaces()) trace.keep(each);
    keepIfAny(type.superclass(), trace);
    keepIfAny(type.nestHost(), trace);
    keepIfAny(type.existingArrayClass(), trace);
    if (type.isArray()) trace.keep(type.component());
  }

  private static void keepIfAny(@Nullable VmClass type, Trace trace) {
    if (type != null) trace.keep(type);
  }

  @Override
  public void traceObjects(Trace trace) {
    for (int id = doubtful.nextSetBit(0); id >= 0; id = doubtful.nextSetBit(id + 1)) {
      if (trace.isKept(loaders.objectOf(id))) keepLoader(id, trace);
    }
  }

  private void keepLoader(int id, Trace trace) {
    if (!doubtful.get(id)) return;
    doubtful.clear(id);
    trace.keep(loaders.objectOf(id));
    for (VmClass type : strongByLoader.getOrDefault(id, List.of())) trace.keep(type);
    for (VmClass type : loaders.get(id).classes.values()) trace.keep(type);
  }

  @Override
  public void sweep(Trace trace) {
    Set<VmClass> dead = new LinkedHashSet<>();
    for (VmClass type : unloadable) if (!trace.isKept(type)) dead.add(type);
    if (dead.isEmpty() && doubtful.isEmpty()) return;
    for (IsolateListener each : isolate.listeners()) each.unloaded(isolate, dead, doubtful);
    isolate.threads().forgetCallTargets();
    loaders.forget(dead, doubtful);
    isolate.modules().forget(doubtful);
  }
}
