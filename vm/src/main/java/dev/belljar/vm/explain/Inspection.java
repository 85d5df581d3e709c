package dev.belljar.vm.explain;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.Backtrace;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Meter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks into a running isolate from any host thread. Each question stops the guest's threads until
 * it is answered, and throws {@link IsolateEndedError} if the isolate has ended.
 */
public final class Inspection {
  private static final String PATHS = "GC.paths";
  private static final int MAX_PATHS = 10;

  /** The strongly reachable instances of one class. */
  public record Census(String className, long instances, long bytes) {}

  private final Isolate isolate;

  /** The guest's thread that asks, or null if the host does. */
  private final @Nullable GuestThread asker;

  public Inspection(Isolate isolate) {
    this(isolate, null);
  }

  private Inspection(Isolate isolate, @Nullable GuestThread asker) {
    this.isolate = isolate;
    this.asker = asker;
  }

  /** An inspection by a guest that looks into itself. The work counts as its own. */
  public static Inspection from(GuestThread asker) {
    return new Inspection(asker.isolate(), asker);
  }

  /**
   * Writes the answer to a command of {@code belljar jcmd}. No command changes the guest or names a
   * file.
   *
   * @throws IllegalArgumentException if there is no such command
   */
  public void answer(String command, OutputStream out) throws IOException {
    if (command.equals("GC.heap_dump")) dumpHeap(out);
    else out.write(textFor(command).getBytes(StandardCharsets.UTF_8));
  }

  /** As {@link #answer}, for any command but the heap dump. */
  public String textFor(String command) {
    if (command.startsWith(PATHS + " "))
      return joined(pathsToInstances(command.substring(PATHS.length() + 1)));
    return switch (command) {
      case "Thread.print" -> threads();
      case "GC.class_histogram" -> table(histogram());
      case "GC.heap_info" ->
          stopped(_ -> HeapInfo.of(isolate.heap(), isolate.options().heap().collector()));
      case "GC.retained" -> survey().getFirst().text();
      case "VM.classloaders" -> loaders();
      case PATHS -> joined(pathsToLoaders());
      default -> throw new IllegalArgumentException("there is no command " + command);
    };
  }

  private static String joined(List<String> paths) {
    return paths.isEmpty() ? "None is reachable.\n" : String.join("\n", paths);
  }

  /** Every thread's stack, and then the deadlocks. */
  public String threads() {
    return stopped(
        thread ->
            new ThreadExplainer(
                    isolate.threads().all().stream()
                        .sorted(Comparator.comparingInt(GuestThread::id))
                        .map(each -> ThreadSketch.of(each, Backtrace.MAX_DEPTH))
                        .toList())
                .dump());
  }

  /** Most bytes first. */
  public List<Census> histogram() {
    return stopped(
        thread ->
            HeapGraph.ask(
                thread,
                graph ->
                    new HeapExplainer(thread, graph)
                        .histogram().stream()
                            .map(
                                tally ->
                                    new Census(
                                        Words.printable(
                                            Words.nameOf(thread.classes.get(tally.classId))),
                                        tally.count,
                                        tally.bytes))
                            .toList()));
  }

  /** The classes that retain most, and paths to a few of the program's loaders. */
  public List<Explanation> survey() {
    return stopped(Inspection::survey);
  }

  /** The same, from one of the isolate's own threads. */
  public static List<Explanation> survey(GuestThread thread) {
    try (var _ = Meter.engineWork()) {
      return HeapGraph.ask(thread, graph -> new HeapExplainer(thread, graph).survey());
    }
  }

  /** The tree of loaders, with how many classes each has defined and where it looks for more. */
  public String loaders() {
    return stopped(
        thread -> {
          LoaderView view = new LoaderView(thread);
          Map<Integer, Integer> defined = new LinkedHashMap<>();
          for (Loader loader : isolate.loaders().all())
            defined.put(isolate.loaders().objectOf(loader.id()), 0);
          for (VmClass type : HeapRoot.mirroredClasses(thread))
            if (type.hasFile()) defined.merge(view.loaderOf(type), 1, Integer::sum);
          return lines(
              view.tree(
                  defined.keySet(),
                  loader -> {
                    List<String> entries = view.entries(loader);
                    return ", classes: "
                        + defined.getOrDefault(loader, 0)
                        + (entries.isEmpty() ? "" : ", path: " + String.join(":", entries));
                  }));
        });
  }

  /** Paths from roots to the first few of the loaders that the program has made. */
  public List<String> pathsToLoaders() {
    return paths((thread, graph) -> new HeapExplainer(thread, graph).ownLoaders().stream());
  }

  /** Paths from roots to the first few instances of the classes of this name. */
  public List<String> pathsToInstances(String className) {
    return paths(
        (thread, graph) -> {
          BitSet wanted = new BitSet();
          for (HeapExplainer.Tally tally : new HeapExplainer(thread, graph).histogram())
            wanted.set(
                tally.classId, Words.nameOf(thread.classes.get(tally.classId)).equals(className));
          return IntStream.range(0, graph.count())
              .filter(number -> wanted.get(thread.memory.classId(graph.object(number))))
              .boxed();
        });
  }

  /** Collects the garbage, and writes what is left in HPROF format. */
  public void dumpHeap(OutputStream out) throws IOException {
    dumpHeap(out, /* onlyLive= */ true);
  }

  public void dumpHeap(OutputStream out, boolean onlyLive) throws IOException {
    Optional<IOException> failure =
        stopped(
            thread -> {
              try {
                if (onlyLive) isolate.collector().collectFull(thread);
                HeapDump.write(thread, out);
                return Optional.empty();
              } catch (IOException e) {
                return Optional.of(e);
              }
            });
    if (failure.isPresent()) throw failure.get();
  }

  private List<String> paths(BiFunction<GuestThread, HeapGraph, Stream<Integer>> targets) {
    return stopped(
        thread ->
            HeapGraph.ask(
                thread,
                graph ->
                    targets
                        .apply(thread, graph)
                        .limit(MAX_PATHS)
                        .map(number -> lines(graph.pathTo(number)))
                        .toList()));
  }

  private static String lines(List<String> lines) {
    return lines.stream().map(line -> Words.printable(line) + "\n").collect(Collectors.joining());
  }

  private static String table(List<Census> rows) {
    StringBuilder text = new StringBuilder(" num     #instances         #bytes  class name\n");
    for (int i = 0; i < rows.size(); i++)
      text.append(
          "%4d: %13d %14d  %s\n"
              .formatted(
                  i + 1, rows.get(i).instances(), rows.get(i).bytes(), rows.get(i).className()));
    return text.toString();
  }

  private <T> T stopped(Function<GuestThread, T> question) {
    if (asker != null) {
      try (var _ = isolate.collector().stopTheWorld(asker)) {
        return question.apply(asker);
      }
    }
    return Callers.of(isolate)
        .call(
            Callers.NO_LIMITS,
            new Callers.Habit(),
            thread -> {
              try (var _ = Meter.engineWork();
                  var _ = isolate.collector().stopTheWorld(thread)) {
                return question.apply(thread);
              } catch (CorruptGuestError fault) {
                isolate.crash(fault);
                throw new IsolateEndedError();
              }
            });
  }
}
