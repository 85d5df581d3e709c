package dev.belljar.internal.engine;

import dev.belljar.internal.files.ClassFiles;
import dev.belljar.internal.files.Stamps;
import dev.belljar.internal.files.Watcher;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.host.ManifestClassPath;
import dev.belljar.vm.launch.Swaps;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.swap.SwapResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows a swappable isolate's class path, and swaps in the classes that change. */
public final class ClassPathWatcher
    implements Watcher.Subject<ClassPathWatcher.Change>, AutoCloseable {
  /** Called on the watcher's thread. */
  public interface Listener {
    void swapped(SwapResult result, Duration time);

    void incomplete(String problem);
  }

  /**
   * @param versions of all classes, for each entry of the class path
   * @param classFiles of those that have changed, by their internal names
   */
  public record Change(
      long startNanos, Map<Path, Map<String, Object>> versions, Map<String, byte[]> classFiles) {}

  private final List<Path> entries = new ArrayList<>();
  private final Listener listener;
  private final Watcher<Change> watcher;

  /** For each entry, the versions that the guest has. A refused change stays due. */
  private final Map<Path, Map<String, Object>> applied = new HashMap<>();

  private @Nullable Isolate isolate;
  private Callers.Allowance allowance = Callers.NO_LIMITS;

  /** Make it before the guest starts, so that no change is missed. */
  ClassPathWatcher(List<Path> classPath, Listener listener) {
    this.listener = listener;
    for (Path entry : classPath) {
      entries.add(entry);
      entries.addAll(ManifestClassPath.of(entry));
    }
    watcher = new Watcher<>(this);
    watcher.skipPresent();
    for (Path entry : entries) {
      try {
        applied.put(entry, ClassFiles.versionsIn(entry));
      } catch (IOException skippedByTheGuestToo) {
        applied.put(entry, Map.of());
      }
    }
  }

  /** The allowance limits the guest's code that a swap runs. */
  void start(Isolate target, Callers.Allowance limit) {
    allowance = limit;
    isolate = target;
    watcher.start();
  }

  @Override
  public Stamps look() {
    return Stamps.ofTrees(entries, file -> file.toString().endsWith(".class"));
  }

  @Override
  public Duration quiet() {
    return Watcher.QUIET;
  }

  @Override
  public Change read() throws IOException {
    Change change = new Change(System.nanoTime(), new HashMap<>(), new TreeMap<>());
    Set<String> shadowing = new HashSet<>();
    for (Path entry : entries) {
      Map<String, Object> before = applied.getOrDefault(entry, Map.of());
      try {
        Map<String, Object> now = ClassFiles.versionsIn(entry);
        change.versions.put(entry, now);
        Set<String> visible = new HashSet<>(now.keySet());
        visible.removeIf(name -> !shadowing.add(name));
        change.classFiles.putAll(ClassFiles.read(entry, changedAmong(visible, before, now)));
      } catch (IOException | IllegalArgumentException e) {
        if (!before.isEmpty())
          throw new IOException(
              entry + ": " + (Files.exists(entry) ? e.getMessage() : "it is gone"), e);
      }
    }
    dropMisplaced(change.classFiles);
    return change;
  }

  /** javac numbers anonymous classes through a whole top-level class, so all of that counts. */
  private static Set<String> changedAmong(
      Set<String> names, Map<String, Object> before, Map<String, Object> now) {
    Set<String> topLevel = new HashSet<>();
    for (String name : names)
      if (!Objects.equals(now.get(name), before.get(name))) topLevel.add(topLevelOf(name));
    return names.stream()
        .filter(name -> topLevel.contains(topLevelOf(name)))
        .collect(Collectors.toSet());
  }

  private static String topLevelOf(String name) {
    return name.contains("$") ? name.substring(0, name.indexOf('$')) : name;
  }

  /** No loader would look for a class in a file of another name. */
  private static void dropMisplaced(Map<String, byte[]> classFiles) throws IOException {
    for (var file : Map.copyOf(classFiles).entrySet()) {
      String name = file.getKey();
      try {
        if (!ClassFileParser.parse(file.getValue(), name, true).name().equals(name))
          classFiles.remove(name);
      } catch (LinkageFailure failure) {
        throw new IOException(name + ".class: " + failure.getMessage(), failure);
      }
    }
  }

  @Override
  public void changed(Change change) {
    boolean hasJars = change.versions.keySet().stream().anyMatch(Files::isRegularFile);
    try {
      SwapResult result =
          Swaps.request(Objects.requireNonNull(isolate), change.classFiles, hasJars, allowance);
      if (result instanceof SwapResult.Applied) applied.putAll(change.versions);
      if (!change.classFiles.isEmpty())
        listener.swapped(result, Duration.ofNanos(System.nanoTime() - change.startNanos));
    } catch (IsolateEndedError ended) {
      close();
    }
  }

  @Override
  public void incomplete(IOException problem) {
    listener.incomplete(String.valueOf(problem.getMessage()));
  }

  @Override
  public void close() {
    watcher.close();
  }
}
