package dev.belljar.vm.explain;

import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/** Searches the strongly reachable objects, while the other threads are stopped. */
public final class LiveObjects {
  private LiveObjects() {}

  /** The action must not collect. */
  public static void forEach(GuestThread thread, IntConsumer action) {
    var _ =
        HeapGraph.ask(
            thread,
            graph -> {
              for (int number = 0; number < graph.count(); number++)
                action.accept(graph.object(number));
              return graph.count();
            });
  }

  /** Up to so many of the objects that refer to one. */
  public static List<Handle> referrersOf(GuestThread thread, Handle target, int limit) {
    HeapObjects objects = new HeapObjects(thread);
    List<Handle> found = new ArrayList<>();
    forEach(
        thread,
        object ->
            objects.forEachReference(
                object,
                each -> {
                  if (each == target.ref() && found.size() < limit && !endsWith(found, object))
                    found.add(thread.handle(object));
                }));
    return found;
  }

  private static boolean endsWith(List<Handle> objects, @Ref int object) {
    return !objects.isEmpty() && objects.getLast().ref() == object;
  }
}
