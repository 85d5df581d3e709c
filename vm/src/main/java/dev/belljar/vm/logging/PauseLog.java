package dev.belljar.vm.logging;

import dev.belljar.vm.gc.Collector;
import dev.belljar.vm.gc.ConcurrentPhase;
import dev.belljar.vm.gc.ConcurrentPhase.State;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.HeapUsage.Pool;
import dev.belljar.vm.gc.HeapUsage.RegionCounts;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.Pause.Kind;
import dev.belljar.vm.options.LogTopic;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Logs collections in the words of HotSpot's collector of the same name. For CMS those are the
 * words of JDK 11, and so are the sizes of generations, whose later form GCViewer cannot read.
 */
public final class PauseLog implements Consumer<Pause> {
  private final Log log;
  private final Heap heap;
  private final HeapOptions options;

  private PauseLog(Log log, Heap heap, HeapOptions options) {
    this.log = log;
    this.heap = heap;
    this.options = options;
  }

  public static void attach(Log log, Heap heap, HeapOptions options) {
    PauseLog pauses = new PauseLog(log, heap, options);
    if (log.isEnabled("gc")) pauses.introduce();
    heap.history().addListener(pauses);
    if (options.collector().isConcurrent()) heap.history().addPhaseListener(pauses::writePhase);
  }

  private void introduce() {
    // Parsers choose their patterns by this line.
    log.write(LogTopic.GC, "Using " + options.collector().label());
    if (!log.isEnabled(LogTopic.GC_INIT) || options.collector() == Collector.SERIAL) return;
    if (heap.regionSize() != 0) introduce("Heap Region Size", exactly(heap.regionSize()));
    introduce("Heap Max Capacity", exactly(heap.max()));
    introduce("Parallel Workers", heap.workers(Kind.YOUNG));
    if (options.collector().isConcurrent())
      introduce("Concurrent Workers", heap.workers(Kind.REMARK));
  }

  private void introduce(String name, Object value) {
    log.write(LogTopic.GC_INIT, name + ": " + value);
  }

  private static String exactly(long bytes) {
    return bytes % (1 << 20) == 0 ? (bytes >> 20) + "M" : (bytes >> 10) + "K";
  }

  @Override
  public void accept(Pause pause) {
    if (!log.isEnabled("gc")) return;
    String id = "GC(" + pause.number() + ") ";
    String title = id + titleOf(pause);
    long end = pause.startNanos() + pause.durationNanos();
    log.write(LogTopic.GC_START, pause.startNanos(), title);
    if (pause.kind().isMinor() || pause.full()) {
      int workers = heap.workers(pause.kind());
      if (workers > 1) {
        String job = pause.full() ? "full compaction" : "evacuation";
        String line = id + "Using " + workers + " workers of " + workers + " for " + job;
        log.write(LogTopic.GC_TASK, pause.startNanos(), line);
      }
      if (pause.ages() != null) writeAges(id, end, pause.ages());
      writeSpaces(id, end, pause.before(), pause.after());
    }
    if (pause.failure() != null) log.write(LogTopic.GC, end, id + pause.failure().label());
    String sizes =
        (pause.before().used() >> 20)
            + "M->"
            + (pause.after().used() >> 20)
            + "M("
            + (pause.after().committed() >> 20)
            + "M)";
    log.write(LogTopic.GC, end, title + " " + sizes + " " + millis(pause.durationNanos()));
  }

  private String titleOf(Pause pause) {
    String cause = " (" + pause.cause().label() + ")";
    String kind = pause.kind().label();
    return switch (pause.kind()) {
      case YOUNG ->
          (options.collector() == Collector.G1 ? "Pause Young (Normal)" : "Pause Young") + cause;
      case CONCURRENT_START, MIXED -> "Pause Young (" + kind + ")" + cause;
      case FULL -> "Pause " + kind + cause;
      case INITIAL_MARK, REMARK, CLEANUP -> "Pause " + kind;
    };
  }

  private void writeAges(String id, long nanos, Pause.Ages ages) {
    if (!log.isEnabled("age")) return;
    log.write(
        LogTopic.GC_AGE,
        nanos,
        id
            + String.format(
                Locale.ROOT,
                "Desired survivor size %d bytes, new threshold %d (max threshold %d)",
                ages.desiredBytes(),
                ages.threshold(),
                options.maxTenuringThreshold()));
    log.write(LogTopic.GC_AGE_TABLE, nanos, id + "Age table:");
    long total = 0;
    for (int age = 1; age < ages.bytes().size(); age++) {
      long bytes = ages.bytes().get(age);
      if (bytes == 0) continue;
      total += bytes;
      String line =
          String.format(Locale.ROOT, "- age %3d: %10d bytes, %10d total", age, bytes, total);
      log.write(LogTopic.GC_AGE_TABLE, nanos, id + line);
    }
  }

  private void writeSpaces(String id, long nanos, HeapUsage before, HeapUsage after) {
    if (!log.isEnabled(LogTopic.GC_HEAP)) return;
    RegionCounts was = before.regions();
    RegionCounts is = after.regions();
    List<String> lines =
        was == null || is == null
            ? List.of(
                change(options.collector().youngLabel(), before.young(), after.young()),
                change(options.collector().oldLabel(), before.old(), after.old()))
            : List.of(
                change("Eden", was.eden(), is.eden()) + target(after.eden()),
                change("Survivor", was.survivors(), is.survivors()) + target(after.survivors()),
                change("Old", was.old(), is.old()),
                change("Humongous", was.humongous(), is.humongous()));
    for (String line : lines) log.write(LogTopic.GC_HEAP, nanos, id + line);
  }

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

  private static String change(String name, int before, int after) {
    return name + " regions: " + before + "->" + after;
  }

  private String target(Pool pool) {
    return "(" + Math.ceilDiv(pool.committed(), heap.regionSize()) + ")";
  }

  /** CMS has no line for a whole cycle, and G1 only that one, unless details are asked for. */
  private void writePhase(ConcurrentPhase phase) {
    boolean isG1 = options.collector() == Collector.G1;
    if (phase.isWholeCycle() && !isG1) return;
    LogTopic topic = isG1 && !phase.isWholeCycle() ? LogTopic.GC_MARKING : LogTopic.GC;
    String id = "GC(" + phase.number() + ") ";
    long end = phase.startNanos() + phase.durationNanos();
    if (phase.state() == State.ABORTED && phase.isWholeCycle())
      log.write(LogTopic.GC_MARKING, end, id + "Concurrent Mark Abort");
    String time = phase.state() == State.BEGUN ? "" : " " + millis(phase.durationNanos());
    log.write(topic, end, id + phase.name() + time);
  }

  private static String millis(long nanos) {
    return Log.thousandths(nanos / 1000) + "ms";
  }
}
