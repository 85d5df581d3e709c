package dev.belljar.vm.explain;

import dev.belljar.vm.guest.Console;
import dev.belljar.vm.host.DumpFile;
import dev.belljar.vm.options.VmSwitch;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.runtime.Meter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Examines the heap the first time that it or Metaspace runs out, while the evidence is there. */
public final class Exhaustion implements IsolateListener {
  private static final String METASPACE = "Metaspace";
  private static final int OUT_OF_MEMORY_STATUS = 3;

  private static final class Findings {
    final AtomicBoolean dumped = new AtomicBoolean();
    final Set<String> examined = ConcurrentHashMap.newKeySet();
    final Map<String, Explanation> byArea = new ConcurrentHashMap<>();
  }

  @Override
  public void exhausted(GuestThread thread, String area) {
    // A debugger that asks for too much gets an error, and the guest is not to blame.
    if (thread.isolate().debugger() != null && thread.debugger == null) return;
    if (!area.equals(Allocation.ARRAY_TOO_LONG)) examine(thread, area);
    if (thread.isolate().options().isOn(VmSwitch.EXIT_ON_OUT_OF_MEMORY_ERROR)) exit(thread, area);
  }

  /** Obeys {@code -XX:+ExitOnOutOfMemoryError}, with HotSpot's words and status. */
  private static void exit(GuestThread thread, String message) {
    // Threads tend to run out together, and only one of them may speak.
    try (var _ = thread.isolate().collector().stopTheWorld(thread)) {
      Console.printInPause(
          thread.isolate(), "Terminating due to java.lang.OutOfMemoryError: " + message + "\n");
      thread.isolate().end(new Ending.Exited(OUT_OF_MEMORY_STATUS));
    }
    throw new IsolateEndedError();
  }

  private static void examine(GuestThread thread, String area) {
    Findings findings = thread.isolate().attachment(Findings.class, Findings::new);
    if (!findings.examined.add(area)) return;
    // Or being explained could turn running out of memory into running out of time.
    try (var _ = Meter.engineWork();
        var _ = thread.isolate().collector().stopTheWorld(thread)) {
      Path place = thread.isolate().options().heapDump();
      if (place != null && !findings.dumped.getAndSet(true))
        dump(thread, DumpFile.at(place, thread.isolate().host().processId()), area);
      findings.byArea.put(
          area,
          HeapGraph.ask(
              thread,
              graph -> {
                HeapExplainer explainer = new HeapExplainer(thread, graph);
                return area.equals(METASPACE) ? explainer.outOfMetaspace() : explainer.outOfHeap();
              }));
    } catch (OutOfMemoryError hostIsFull) {
      // The guest still gets its own error, without an explanation.
    }
  }

  /** Reports in HotSpot's words, which scripts look for. */
  private static void dump(GuestThread thread, Path file, String area) {
    Isolate isolate = thread.isolate();
    Console.printInPause(
        isolate, "java.lang.OutOfMemoryError: " + area + "\nDumping heap to " + file + " ...\n");
    try (OutputStream out = DumpFile.create(file)) {
      HeapDump.write(thread, out);
      Console.printInPause(isolate, "Heap dump file created\n");
    } catch (IOException e) {
      Console.printInPause(isolate, "Unable to create " + file + ": " + e + "\n");
    }
  }

  /** What was found for an {@code OutOfMemoryError} with this message, if anything. */
  static @Nullable Explanation findingFor(Isolate isolate, String message) {
    return isolate.attachment(Findings.class, Findings::new).byArea.get(message);
  }
}
