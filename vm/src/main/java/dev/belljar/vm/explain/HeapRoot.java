package dev.belljar.vm.explain;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Backtrace;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A reference from outside the heap.
 *
 * @param thread for a thread's own object and for a frame
 * @param frame the frame that holds the reference, or whose method keeps a class loaded
 * @param depth how many frames are newer than that one
 */
record HeapRoot(
    @Ref int object,
    Source source,
    @Nullable GuestThread thread,
    @Nullable Position frame,
    int depth) {
  enum Source {
    THREAD,
    CLASS,
    FRAME,
    VM
  }

  /** Visits the roots, the longest-lived first. All other threads must be stopped. */
  static void forEach(GuestThread current, Consumer<HeapRoot> action) {
    assert current.isolate().safepoints().hasStoppedOthers();
    Consumer<HeapRoot> unlessNull =
        root -> {
          if (root.object != 0) action.accept(root);
        };
    List<GuestThread> threads = current.isolate().threads().all();
    for (GuestThread thread : threads)
      unlessNull.accept(new HeapRoot(thread.threadObject, Source.THREAD, thread, null, 0));
    for (VmClass type : mirroredClasses(current))
      if (!isUnloadable(current, type))
        unlessNull.accept(
            new HeapRoot(Mirrors.existing(current, type), Source.CLASS, null, null, 0));
    for (GuestThread thread : threads) inFrames(thread).reversed().forEach(unlessNull);
    current
        .isolate()
        .collector()
        .updateStrong(
            object -> {
              unlessNull.accept(new HeapRoot(object, Source.VM, null, null, 0));
              return object;
            });
  }

  /** The classes that the isolate has a {@code Class} object for. */
  static List<VmClass> mirroredClasses(GuestThread thread) {
    List<VmClass> types = new ArrayList<>();
    for (int id = 1, limit = thread.classes.idLimit(); id < limit; id++)
      if (thread.memory.getInt(Layout.mirrorSlot(id)) != 0) types.add(thread.classes.get(id));
    return types;
  }

  static boolean isUnloadable(GuestThread thread, VmClass type) {
    VmClass element = type.elementType();
    return thread.isolate().loaders().mayUnload(element);
  }

  private static List<HeapRoot> inFrames(GuestThread thread) {
    List<HeapRoot> roots = new ArrayList<>();
    StackCursor cursor = new StackCursor(thread);
    int depth = 0;
    for (Position frame = cursor.next(); frame != null; frame = cursor.next(), depth++) {
      VmClass holder = frame.method().holder();
      if (isUnloadable(thread, holder))
        roots.add(
            new HeapRoot(Mirrors.existing(thread, holder), Source.FRAME, thread, frame, depth));
      for (int object : cursor.references())
        roots.add(new HeapRoot(object, Source.FRAME, thread, frame, depth));
    }
    return roots;
  }

  String describe() {
    String owner = thread == null ? "" : "thread \"" + ThreadSketch.nameOf(thread) + "\"";
    if (frame != null) return "a frame of " + owner + ", " + Backtrace.elementOf(frame);
    return source == Source.THREAD
        ? "the live " + owner
        : source == Source.CLASS ? "a class that is never unloaded" : "the VM or its host";
  }
}
