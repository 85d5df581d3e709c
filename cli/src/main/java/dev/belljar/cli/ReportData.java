package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.vm.explain.Explanation;
import dev.belljar.vm.explain.Words;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.recording.AllocationProfile.Share;
import dev.belljar.vm.recording.CallTree;
import dev.belljar.vm.recording.HeapTimeline.Level;
import dev.belljar.vm.recording.HeapTimeline.Pauses;
import dev.belljar.vm.recording.HeapTimeline.Slice;
import dev.belljar.vm.recording.LoadHistory.LoaderLife;
import dev.belljar.vm.recording.Recorder;
import dev.belljar.vm.runtime.Ending;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Thrown;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * A recording as the page's script reads it. Rows are lists, times are microseconds, and text is an
 * index into one table. The recording bounds the rows, and the table's budget bounds the rest.
 */
final class ReportData {
  private static final int TEXT_BUDGET = 5 << 20;
  private static final int SITES_SHOWN = 300;
  private static final int FRAMES_SHOWN = 64;

  private final Recorder recorder;
  private final Isolate isolate;
  private final List<String> texts = new ArrayList<>(List.of("(no room for this name)"));
  private final Map<String, Integer> indices = new LinkedHashMap<>();
  private int textBytes;

  private ReportData(Recorder recorder) {
    this.recorder = recorder;
    this.isolate = recorder.isolate();
  }

  static Map<String, Object> of(
      Recorder recorder, String program, String outcome, List<Explanation> explanations) {
    return new ReportData(recorder).all(program, outcome, explanations);
  }

  /** What would be missed most gets its text first. */
  private Map<String, Object> all(String program, String outcome, List<Explanation> explanations) {
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("program", text(program));
    data.put("outcome", text(outcome));
    data.put("succeeded", isolate.ending() instanceof Ending.Exited(int status) && status == 0);
    data.put("options", text(String.join(" ", isolate.options().vmArguments())));
    data.put("version", About.version());
    data.put("startedAt", isolate.startMillis());
    data.put("duration", micros(recorder.duration()));
    data.put("maxHeap", isolate.heap().max());
    data.put("allocated", isolate.threads().allocatedBytes());
    data.put(
        "thrown",
        isolate.ending() instanceof Ending.Threw(Thrown thrown) ? thrown(thrown) : List.of());
    data.put("explanations", rows(explanations, this::explanation));
    data.put("lastHeap", rows(recorder.lastHeap(), this::explanation));
    addHeap(data);
    data.put("sites", rows(topSites(), this::site));
    data.put("samples", recorder.time().samples());
    data.put("running", tree(recorder.time().running()));
    data.put("waiting", tree(recorder.time().waiting()));
    data.put("loaders", rows(recorder.loads().loaders(), this::loader));
    data.put("compiledCount", recorder.compilations().count());
    data.put(
        "compiled",
        rows(
            recorder.compilations().all(),
            each ->
                List.of(
                    micros(each.nanos()),
                    text(each.method()),
                    each.loopLine(),
                    each.version(),
                    each.codeSize())));
    data.put("loadCount", recorder.loads().count());
    data.put(
        "loads",
        rows(
            recorder.loads().loads(),
            each ->
                List.of(
                    micros(each.nanos()),
                    text(each.name()),
                    each.loader().number,
                    text(each.source()),
                    text(each.reason()),
                    text(each.place()))));
    data.put("texts", texts);
    return data;
  }

  private List<Integer> thrown(Thrown outermost) {
    List<Integer> lines = new ArrayList<>();
    for (Thrown each = outermost; each != null; each = each.cause()) {
      lines.add(
          text(
              (each == outermost ? "" : "Caused by: ")
                  + each.type()
                  + (each.message() == null ? "" : ": " + each.message())));
      each.frames().stream()
          .limit(FRAMES_SHOWN)
          .forEach(frame -> lines.add(text("    at " + frame)));
      if (each.frames().size() > FRAMES_SHOWN)
        lines.add(text("    ... " + (each.frames().size() - FRAMES_SHOWN) + " more"));
    }
    return lines;
  }

  private List<?> explanation(Explanation explanation) {
    return List.of(
        explanation.kind(),
        text(explanation.summary()),
        rows(explanation.facts(), fact -> List.of(text(fact.name()), text(fact.value()))));
  }

  private void addHeap(Map<String, Object> data) {
    List<Level> levels = new ArrayList<>();
    List<List<Long>> young = new ArrayList<>();
    List<List<Long>> full = new ArrayList<>();
    for (Slice slice : recorder.heap().slices()) {
      levels.add(slice.lowest());
      if (slice.highest() != slice.lowest()) levels.add(slice.highest());
      if (slice.young().count() > 0) young.add(pauses(slice.young()));
      if (slice.full().count() > 0) full.add(pauses(slice.full()));
    }
    levels.sort(Comparator.comparingLong(Level::nanos));
    data.put(
        "heap",
        rows(
            levels,
            level -> {
              HeapUsage usage = level.usage();
              return List.of(
                  micros(level.nanos()),
                  usage.old().used(),
                  usage.survivors().used(),
                  usage.eden().used());
            }));
    data.put("youngPauses", young);
    data.put("fullPauses", full);
  }

  private static List<Long> pauses(Pauses pauses) {
    return List.of(
        micros(pauses.longestAt()),
        micros(pauses.longestNanos()),
        pauses.count(),
        micros(pauses.totalNanos()));
  }

  /** Those that allocated most, and those that keep most. */
  private List<Share> topSites() {
    List<Share> all = recorder.allocation().shares(isolate.heap().history().count());
    Set<Share> top = new LinkedHashSet<>();
    for (ToLongFunction<Share> bytes :
        List.<ToLongFunction<Share>>of(Share::allocated, Share::kept))
      all.stream()
          .sorted(Comparator.comparingLong(bytes).reversed())
          .limit(SITES_SHOWN)
          .forEach(top::add);
    return List.copyOf(top);
  }

  private List<?> site(Share share) {
    return List.of(
        text(share.site().type()),
        text(share.site().place()),
        text(share.site().caller()),
        share.allocated(),
        share.kept());
  }

  private List<?> loader(LoaderLife loader) {
    return List.of(
        text(loader.name),
        text(loader.type),
        loader.parent == null ? -1 : loader.parent.number,
        loader.loaded,
        loader.unloaded,
        loader.unloadedAt < 0 ? -1 : micros(loader.unloadedAt),
        rows(loader.entries, this::text));
  }

  /** Depth first, and flat: the name, the time and the number of callees of each node. */
  private List<Number> tree(CallTree tree) {
    List<Number> cells = new ArrayList<>();
    addNode("all", tree.root(), cells);
    return cells;
  }

  private void addNode(String name, CallTree.Node node, List<Number> cells) {
    cells.addAll(List.of(text(name), micros(node.nanos()), node.callees().size()));
    node.callees().forEach((callee, below) -> addNode(callee, below, cells));
  }

  private int text(String text) {
    Integer index = indices.get(text);
    if (index != null) return index;
    String shown = Words.printable(text);
    int bytes = shown.getBytes(UTF_8).length + 3;
    // These become escapes in the page.
    for (int i = 0; i < shown.length(); i++) if ("<\"\\".indexOf(shown.charAt(i)) >= 0) bytes += 5;
    if (textBytes + bytes > TEXT_BUDGET) return 0;
    textBytes += bytes;
    indices.put(text, texts.size());
    texts.add(shown);
    return texts.size() - 1;
  }

  private static <T> List<?> rows(List<T> items, Function<T, ?> row) {
    return items.stream().map(row).toList();
  }

  private static long micros(long nanos) {
    return nanos / 1000;
  }
}
