package dev.belljar.internal.report;

import dev.belljar.vm.explain.Explanation;
import dev.belljar.vm.explain.Explanations;
import dev.belljar.vm.gc.ConcurrentPhase;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.RegionKind;
import dev.belljar.vm.recording.AllocationProfile.Share;
import dev.belljar.vm.recording.CallTree;
import dev.belljar.vm.recording.Compilations;
import dev.belljar.vm.recording.CycleHistory.RegionMap;
import dev.belljar.vm.recording.HeapTimeline.Level;
import dev.belljar.vm.recording.HeapTimeline.Pauses;
import dev.belljar.vm.recording.HeapTimeline.Slice;
import dev.belljar.vm.recording.LoadHistory;
import dev.belljar.vm.recording.LoadHistory.LoaderLife;
import dev.belljar.vm.recording.Recorder;
import dev.belljar.vm.runtime.Isolate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * A recording as the page's script reads it. Times are microseconds, and each text is an index into
 * one table. The rows of long tables are lists, which take a third of the room of objects.
 */
final class ReportData {
  private static final int SITES_SHOWN = 300;

  /** What would be missed most comes first, and so gets its texts first. */
  record Page(
      Run run,
      List<Troubles.Trouble> troubles,
      List<Explained> explanations,
      HeapPart heap,
      List<Site> sites,
      TimePart time,
      List<Loader> loaders,
      Table compiled,
      Table loads,
      List<String> texts) {}

  record Run(
      int program,
      int options,
      int outcome,
      boolean succeeded,
      String version,
      long startedAt,
      long duration) {}

  record Explained(String kind, int summary, List<?> facts) {}

  record HeapPart(
      String collector,
      long max,
      long allocated,
      List<Explained> atEnd,
      List<?> levels,
      List<PauseGroup> young,
      List<PauseGroup> marking,
      List<PauseGroup> full,
      List<?> longest,
      long cycles,
      List<Phase> phases,
      long bytesPerCell,
      List<Regions> regions) {}

  record Phase(long at, long length, long cycle, int name, boolean aborted) {}

  /** A cell is the first letter of a {@link RegionKind}. */
  record Regions(long at, String cells) {}

  /** The pauses of one kind in a slice of time, placed at the longest of them. */
  record PauseGroup(long at, long longest, long number, long total) {}

  record Site(int type, int place, int caller, long allocated, long kept) {}

  record TimePart(long samples, List<Number> running, List<Number> waiting) {}

  record Loader(
      int name,
      int type,
      int parent,
      long loaded,
      long unloaded,
      long unloadedAt,
      List<Integer> entries) {}

  /** The count includes the rows that were left out. */
  record Table(long count, List<?> rows) {}

  private final Recorder recorder;
  private final Isolate isolate;
  private final Texts texts = new Texts();

  ReportData(Recorder recorder) {
    this.recorder = recorder;
    this.isolate = recorder.isolate();
  }

  Page page(String version) {
    Troubles troubles = new Troubles(recorder);
    return new Page(
        new Run(
            texts.whole(program()),
            texts.whole(String.join(" ", isolate.options().vmArguments())),
            texts.name(troubles.outcome()),
            troubles.succeeded(),
            version,
            isolate.startMillis(),
            micros(recorder.duration())),
        troubles.all(texts),
        rows(Explanations.all(isolate), this::explained),
        heap(),
        rows(topSites(), this::site),
        new TimePart(
            recorder.time().samples(),
            tree(recorder.time().running()),
            tree(recorder.time().waiting())),
        rows(recorder.loads().loaders(), this::loader),
        new Table(
            recorder.compilations().count(),
            rows(recorder.compilations().all(), this::compilation)),
        new Table(recorder.loads().count(), rows(recorder.loads().loads(), this::load)),
        texts.all());
  }

  /** The guest's command line. For a source file, the JDK's launcher is left out. */
  private String program() {
    Map<String, String> properties = isolate.options().properties();
    String command = properties.getOrDefault("sun.java.command", "An isolate that is called");
    return properties.containsKey("sun.java.launcher.mode")
        ? command.substring(command.indexOf(' ') + 1)
        : command;
  }

  private Explained explained(Explanation explanation) {
    return new Explained(
        explanation.kind(),
        texts.whole(explanation.summary()),
        rows(
            explanation.facts(),
            fact -> List.of(texts.name(fact.name()), texts.whole(fact.value()))));
  }

  private HeapPart heap() {
    List<Slice> slices = recorder.heap().slices();
    List<Level> levels =
        slices.stream()
            .flatMap(slice -> Stream.of(slice.lowest(), slice.highest()).distinct())
            .sorted(Comparator.comparingLong(Level::nanos))
            .toList();
    List<RegionMap> maps = recorder.cycles().maps();
    return new HeapPart(
        isolate.options().heap().collector().label(),
        isolate.heap().max(),
        isolate.threads().allocatedBytes(),
        rows(recorder.lastHeap(), this::explained),
        rows(levels, ReportData::level),
        groups(slices, Slice::young),
        groups(slices, Slice::marking),
        groups(slices, Slice::full),
        rows(recorder.heap().longestPauses(), this::pause),
        recorder.cycles().cycleCount(),
        rows(recorder.cycles().phases(), this::phase),
        maps.isEmpty() ? 0 : maps.getFirst().regionsPerCell() * isolate.heap().regionSize(),
        regions(maps));
  }

  private Phase phase(ConcurrentPhase phase) {
    return new Phase(
        micros(phase.startNanos() - isolate.startNanos()),
        micros(phase.durationNanos()),
        phase.number(),
        texts.name(phase.name()),
        phase.state() == ConcurrentPhase.State.ABORTED);
  }

  /** Leaves out the regions that are free in every map, which in a roomy heap are nearly all. */
  private static List<Regions> regions(List<RegionMap> maps) {
    BitSet used = new BitSet();
    for (RegionMap map : maps)
      for (int i = 0; i < map.cells().size(); i++)
        if (map.cells().get(i) != RegionKind.FREE) used.set(i);
    return rows(
        maps,
        map -> {
          StringBuilder cells = new StringBuilder();
          for (int i = 0; i < map.cells().size(); i++)
            if (used.get(i)) cells.append(map.cells().get(i).name().charAt(0));
          return new Regions(micros(map.nanos()), cells.toString());
        });
  }

  private static List<Long> level(Level level) {
    HeapUsage usage = level.usage();
    return List.of(
        micros(level.nanos()), usage.old().used(), usage.survivors().used(), usage.eden().used());
  }

  private static List<PauseGroup> groups(List<Slice> slices, Function<Slice, Pauses> kind) {
    return slices.stream()
        .map(kind)
        .filter(pauses -> pauses.count() > 0)
        .map(
            pauses ->
                new PauseGroup(
                    micros(pauses.longestAt()),
                    micros(pauses.longestNanos()),
                    pauses.count(),
                    micros(pauses.totalNanos())))
        .toList();
  }

  private List<?> pause(Pause pause) {
    return List.of(
        micros(pause.startNanos() - isolate.startNanos()),
        micros(pause.durationNanos()),
        texts.name(pause.kind().label()),
        texts.name(causeOf(pause)),
        pause.before().used(),
        pause.after().used());
  }

  private static String causeOf(Pause pause) {
    if (pause.failure() != null) return pause.cause().label() + ": " + pause.failure().label();
    return pause.cause() == Pause.Cause.CYCLE ? "" : pause.cause().label();
  }

  /** The sites that allocated most, and the sites that keep most. */
  private List<Share> topSites() {
    List<Share> all = recorder.allocation().shares(isolate.heap());
    return Stream.<ToLongFunction<Share>>of(Share::allocated, Share::kept)
        .flatMap(
            bytes ->
                all.stream().sorted(Comparator.comparingLong(bytes).reversed()).limit(SITES_SHOWN))
        .distinct()
        .toList();
  }

  private Site site(Share share) {
    return new Site(
        texts.name(share.site().type()),
        texts.name(share.site().place()),
        texts.name(share.site().caller()),
        share.allocated(),
        share.kept());
  }

  private Loader loader(LoaderLife loader) {
    return new Loader(
        texts.name(loader.name),
        texts.name(loader.type),
        loader.parent == null ? -1 : loader.parent.number,
        loader.loaded,
        loader.unloaded,
        loader.unloadedAt < 0 ? -1 : micros(loader.unloadedAt),
        rows(loader.entries, texts::name));
  }

  private List<?> compilation(Compilations.Compilation each) {
    return List.of(
        micros(each.nanos()),
        texts.name(each.method()),
        each.loopLine(),
        each.version(),
        each.codeSize());
  }

  private List<?> load(LoadHistory.Load each) {
    return List.of(
        micros(each.nanos()),
        texts.name(each.name()),
        each.loader().number,
        texts.name(each.source()),
        texts.name(each.reason()),
        texts.name(each.place()));
  }

  /** Depth first, and flat: the name, the time and the number of callees of each node. */
  private List<Number> tree(CallTree tree) {
    List<Number> cells = new ArrayList<>();
    addNode("all", tree.root(), cells);
    return cells;
  }

  private void addNode(String name, CallTree.Node node, List<Number> cells) {
    cells.addAll(List.of(texts.name(name), micros(node.nanos()), node.callees().size()));
    node.callees().forEach((callee, below) -> addNode(callee, below, cells));
  }

  private static <T, R> List<R> rows(List<T> items, Function<T, R> row) {
    return items.stream().map(row).toList();
  }

  private static long micros(long nanos) {
    return nanos / 1000;
  }
}
