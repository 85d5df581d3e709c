package dev.belljar.vm.logging;

import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.HeapUsage.Pool;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.options.LogTopic;
import java.util.function.Consumer;

/**
 * Logs collections in the words of HotSpot's Serial collector, whose spaces are the same as ours.
 */
public final class PauseLog implements Consumer<Pause> {
  private final Log log;

  private PauseLog(Log log) {
    this.log = log;
  }

  public static void attach(Log log, Heap heap, HeapOptions options) {
    // Parsers choose their patterns by this line.
    log.write(LogTopic.GC, "Using " + options.collector().label());
    heap.history().addListener(new PauseLog(log));
  }

  @Override
  public void accept(Pause pause) {
    if (!log.isEnabled(LogTopic.GC)
        && !log.isEnabled(LogTopic.GC_START)
        && !log.isEnabled(LogTopic.GC_HEAP)) return;
    HeapUsage before = pause.before();
    HeapUsage after = pause.after();
    String id = "GC(" + pause.number() + ") ";
    String title =
        id + (pause.full() ? "Pause Full (" : "Pause Young (") + pause.cause().label() + ")";
    long end = pause.startNanos() + pause.durationNanos();
    log.write(LogTopic.GC_START, pause.startNanos(), title);
    log.write(LogTopic.GC_HEAP, end, id + change("DefNew", young(before), young(after)));
    log.write(LogTopic.GC_HEAP, end, id + change("Tenured", before.old(), after.old()));
    String sizes =
        (before.used() >> 20)
            + "M->"
            + (after.used() >> 20)
            + "M("
            + (after.committed() >> 20)
            + "M)";
    log.write(
        LogTopic.GC,
        end,
        title + " " + sizes + " " + Log.thousandths(pause.durationNanos() / 1000) + "ms");
  }

  private static Pool young(HeapUsage usage) {
    Pool eden = usage.eden();
    Pool survivors = usage.survivors();
    return new Pool(
        eden.used() + survivors.used(),
        eden.committed() + survivors.committed(),
        eden.max() + survivors.max());
  }

  /** As JDK 11 words it. GCViewer cannot read the longer form of JDK 25, which lists each space. */
  private static String change(String name, Pool before, Pool after) {
    return name
        + ": "
        + (before.used() >> 10)
        + "K->"
        + (after.used() >> 10)
        + "K("
        + (after.committed() >> 10)
        + "K)";
  }
}
