package dev.belljar.internal.engine;

import dev.belljar.internal.files.ClassFiles;
import dev.belljar.internal.files.CodeVersions;
import dev.belljar.internal.files.Stamps;
import dev.belljar.internal.files.Watcher;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.host.ManifestClassPath;
import dev.belljar.vm.host.file.FileMetadata;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.launch.CodeSources;
import dev.belljar.vm.launch.Swaps;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.swap.Batch;
import dev.belljar.vm.swap.Declarations;
import dev.belljar.vm.swap.SwapResult;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows the code of a swappable isolate, and swaps in the classes that change. It watches the
 * class path, whatever else a loader has defined a class from, and the sources of a program that
 * was started from a source file.
 */
public final class ClassPathWatcher
    implements Watcher.Subject<ClassPathWatcher.Change>, AutoCloseable {
  /** Called on the watcher's thread. */
  public interface Listener {
    void swapped(SwapResult result, Duration time);

    void incomplete(String problem);

    /** The code has changed after the isolate ended. */
    default void tooLate() {}
  }

  /** What has been read since the last swap. */
  public static final class Change {
    private final long startNanos = System.nanoTime();
    private final Map<Path, CodeVersions> versions = new HashMap<>();
    private final Map<Path, Stamps> stamps = new HashMap<>();
    private final List<Batch> batches = new ArrayList<>();
    private Stamps sources = new Stamps(Map.of());

    /** Sentences about the files that no swap can bring into effect. */
    private final List<String> unfinished = new ArrayList<>();

    /** The binary names of the changed classes that a framework may have searched for. */
    private final Set<String> annotated = new TreeSet<>();
  }

  private final Set<Path> classPath = new LinkedHashSet<>();
  private final List<Path> sourceFolders;
  private final List<Path> modulePath;
  private final Stamps modulesAtStart;
  private final Listener listener;
  private final Watcher<Change> watcher;

  /** For each jar and folder, the versions that the guest has. A refused change stays due. */
  private final Map<Path, CodeVersions> applied = new LinkedHashMap<>();

  /** The state of the files that those versions are of. */
  private final Map<Path, Stamps> appliedStamps = new HashMap<>();

  /** The libraries, until the watcher's thread has read them. The guest need not wait for that. */
  private final Set<Path> unread = new HashSet<>();

  /** For each jar and folder that has been used, the loaders that have. */
  private final Map<Path, Set<Integer>> loaders = new HashMap<>();

  private final Set<String> seenUrls = new HashSet<>();
  private Stamps appliedSources;
  private @Nullable Isolate isolate;
  private Callers.Allowance allowance = Callers.NO_LIMITS;

  /**
   * Make it before the guest starts, so that no change is missed.
   *
   * @param sourceFile null unless the guest compiles its program
   */
  ClassPathWatcher(
      List<Path> entries, List<Path> modulePath, @Nullable Path sourceFile, Listener listener) {
    this.modulePath = modulePath;
    modulesAtStart = lookAtModules();
    this.listener = listener;
    sourceFolders = sourceFile == null ? List.of() : List.of(sourceFile.resolveSibling("."));
    for (Path entry : entries) {
      classPath.add(entry);
      classPath.addAll(ManifestClassPath.of(entry));
    }
    for (Path entry : classPath) applied.put(entry, CodeVersions.UNKNOWN);
    watcher = new Watcher<>(this);
    watcher.skipPresent();
    appliedSources = lookAtSources();
    for (Path entry : classPath) {
      appliedStamps.put(entry, lookAt(List.of(entry)));
      if (Files.isDirectory(entry) || entry.equals(entries.getFirst())) adopt(entry, _ -> true);
      else unread.add(entry);
    }
  }

  /** Reads what the guest has of an entry, unless the files have changed since it may have. */
  private void adopt(Path entry, Predicate<Stamps> isUnchanged) {
    applied.put(entry, CodeVersions.UNKNOWN);
    try {
      CodeVersions versions = CodeVersions.of(entry);
      Stamps stamps = lookAt(List.of(entry));
      if (!isUnchanged.test(stamps)) return;
      applied.put(entry, versions);
      appliedStamps.put(entry, stamps);
    } catch (IOException skippedByTheGuestToo) {
      // It counts as new once it can be read.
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
    for (Path entry : unread) adopt(entry, now -> now.equals(appliedStamps.get(entry)));
    unread.clear();
    if (isolate instanceof Isolate guest && !guest.hasEnded())
      CodeSources.of(guest).uses().forEach((url, use) -> discover(guest, url, use));
    Map<Path, Stamps.Stamp> all = new HashMap<>(lookAt(applied.keySet()).files());
    all.putAll(lookAtSources().files());
    all.putAll(lookAtModules().files());
    return new Stamps(all);
  }

  private static Stamps lookAt(Collection<Path> entries) {
    return Stamps.ofTrees(entries, file -> CodeVersions.isWatched(file.toString()));
  }

  private Stamps lookAtSources() {
    return Stamps.ofTrees(sourceFolders, file -> file.toString().endsWith(".java"));
  }

  private Stamps lookAtModules() {
    return Stamps.ofTrees(
        modulePath,
        file -> file.toString().endsWith(".jar") || CodeVersions.isWatched(file.toString()));
  }

  /** A source that the guest has no grant to read is not watched. */
  private void discover(Isolate guest, String url, CodeSources.Use use) {
    if (!seenUrls.add(url)) return;
    try {
      Path source = Path.of(URI.create(url)).toRealPath();
      if (!Files.isDirectory(source) && !url.endsWith(".jar")) return;
      guest.host().metadata().checkAccess(GuestPath.of(source.toString()), FileMetadata.READABLE);
      follow(source, use);
    } catch (IOException | PosixException | IllegalArgumentException outOfReach) {
      // There is nothing to watch.
    }
  }

  private void follow(Path source, CodeSources.Use use) {
    if (loaders.putIfAbsent(source, use.loaderIds()) != null) return;
    for (Path entry : classPath) {
      if (!isSameFile(entry, source)) continue;
      loaders.put(entry, use.loaderIds());
      return;
    }
    adopt(source, now -> now.hadSettledBy(use.since()));
  }

  private static boolean isSameFile(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException absent) {
      return false;
    }
  }

  @Override
  public Duration quiet() {
    return Watcher.QUIET;
  }

  @Override
  public Change read() throws IOException {
    Change change = new Change();
    change.sources = lookAtSources();
    Set<String> shadowing = new HashSet<>();
    for (var known : applied.entrySet()) {
      Path entry = known.getKey();
      Map<String, byte[]> classFiles = new TreeMap<>();
      try {
        // The guest may have deleted a loader's folder, or put a link in its place.
        if (!classPath.contains(entry)
            && !(Files.exists(entry) && entry.toRealPath().equals(entry))) continue;
        Set<String> hidden = classPath.contains(entry) ? shadowing : new HashSet<>();
        classFiles.putAll(read(entry, known.getValue(), hidden, change));
      } catch (IOException | IllegalArgumentException e) {
        if (!known.getValue().classes().isEmpty())
          throw new IOException(
              entry + ": " + (Files.exists(entry) ? e.getMessage() : "it is gone"), e);
      }
      dropMisplaced(classFiles);
      if (!classFiles.isEmpty()) change.batches.add(new Batch(classFiles, loadersOf(entry)));
    }
    return change;
  }

  private Map<String, byte[]> read(
      Path entry, CodeVersions before, Set<String> shadowing, Change change) throws IOException {
    Stamps stamps = lookAt(List.of(entry));
    CodeVersions now = stamps.equals(appliedStamps.get(entry)) ? before : CodeVersions.of(entry);
    change.stamps.put(entry, stamps);
    if (now.classes().isEmpty() && !before.classes().isEmpty())
      throw new IOException("it has no classes");
    change.versions.put(entry, now);
    Set<String> visible = new HashSet<>(now.classes().keySet());
    visible.removeIf(name -> !shadowing.add(name));
    Set<String> differing = CodeVersions.differing(before.classes(), now.classes());
    // javac numbers anonymous classes through a whole top-level class, so all of that counts.
    Set<String> topLevel =
        differing.stream().map(ClassPathWatcher::topLevelOf).collect(Collectors.toSet());
    visible.removeIf(name -> !topLevel.contains(topLevelOf(name)));
    Map<String, byte[]> classFiles = visible.isEmpty() ? Map.of() : ClassFiles.read(entry, visible);
    if (before.equals(CodeVersions.UNKNOWN)) return classFiles;

    for (String name : differing) {
      if (!now.classes().containsKey(name) && name.equals(topLevelOf(name)))
        change.unfinished.add(name.replace('/', '.') + ": its file has been deleted");
      if (classFiles.get(name) instanceof byte[] bytes && Declarations.isAnnotated(bytes))
        change.annotated.add(name.replace('/', '.'));
    }
    if (!classPath.contains(entry)
        && modulesAtStart.files().keySet().stream().anyMatch(entry::startsWith)) {
      Set<String> packages = packagesOf(now);
      packages.removeAll(packagesOf(before));
      for (String name : packages)
        change.unfinished.add(name.replace('/', '.') + ": the package is new to its module");
    }
    // A guest that writes such a file there as it starts would be restarted without end.
    if (isSameFile(entry, Objects.requireNonNull(isolate).host().workingDirectory()))
      return classFiles;
    for (String name : CodeVersions.differing(before.resources(), now.resources()))
      change.unfinished.add(name + ": it has changed, and is no class that can be swapped");
    return classFiles;
  }

  private static Set<String> packagesOf(CodeVersions versions) {
    return versions.classes().keySet().stream()
        .map(VmClass::packageOf)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** A loader that names no source for its classes may have read them from the class path. */
  private Set<Integer> loadersOf(Path entry) {
    Set<Integer> ids = new HashSet<>(loaders.getOrDefault(entry, Set.of()));
    if (!classPath.contains(entry)) return ids;
    ids.add(dev.belljar.vm.classes.Origin.APP_LOADER);
    ids.addAll(CodeSources.of(Objects.requireNonNull(isolate)).anonymousLoaders());
    return ids;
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
    Isolate guest = Objects.requireNonNull(isolate);
    boolean hasClasses = !change.batches.isEmpty() || !change.unfinished.isEmpty();
    boolean hasSources = !change.sources.equals(appliedSources);
    // A guest that fails early has not shown which modules it uses.
    if (guest.hasEnded() && !lookAtModules().equals(modulesAtStart)) {
      giveUp();
      return;
    }
    try {
      if (hasClasses) report(swapClasses(guest, change), change);
      appliedSources = change.sources;
      if (hasSources) report(Swaps.recompile(guest, allowance), change);
    } catch (IsolateEndedError ended) {
      giveUp();
    }
  }

  private void giveUp() {
    close();
    listener.tooLate();
  }

  private SwapResult swapClasses(Isolate guest, Change change) {
    boolean hasJars =
        change.versions.entrySet().stream()
            .anyMatch(
                each ->
                    Files.isRegularFile(each.getKey())
                        && !each.getValue().equals(applied.get(each.getKey())));
    SwapResult result = Swaps.request(guest, change.batches, hasJars, allowance);
    if (!(result instanceof SwapResult.Applied(var redefined, var added, var unfinished)))
      return result;
    applied.putAll(change.versions);
    appliedStamps.putAll(change.stamps);
    List<String> all = new ArrayList<>(unfinished);
    all.addAll(change.unfinished);
    for (String name : change.annotated)
      if (!redefined.contains(name))
        all.add(name + ": it has annotations, which a framework looks for only as it starts");
    return new SwapResult.Applied(redefined, added, all);
  }

  private void report(SwapResult result, Change change) {
    listener.swapped(result, Duration.ofNanos(System.nanoTime() - change.startNanos));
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
