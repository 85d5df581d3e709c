package dev.belljar.cli;

import dev.belljar.internal.ClassFiles;
import dev.belljar.internal.Stamp;
import dev.belljar.vm.classfile.ClassFileParser;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.explain.Words;
import dev.belljar.vm.host.ManifestClassPath;
import dev.belljar.vm.launch.Swaps;
import dev.belljar.vm.runtime.Callers;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateEndedError;
import dev.belljar.vm.swap.SwapResult;
import java.io.File;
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
import org.jspecify.annotations.Nullable;

/**
 * {@code --watch}: polls the class path, and swaps in what has changed once the writing is over.
 */
final class ClassPathWatcher {
  private static final Duration INTERVAL = Duration.ofMillis(100);

  /** Nothing tells that a compiler has written its last file, but that it pauses for this long. */
  private static final Duration QUIET = Duration.ofMillis(300);

  /** How long a file may stay incomplete and unchanged before that is worth a report. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final int NAMES_SHOWN = 5;

  private final List<Path> entries = new ArrayList<>();

  /** For each entry, the versions that the guest has. A refused change stays due. */
  private final Map<Path, Map<String, Object>> applied = new HashMap<>();

  private Map<Path, Stamp> seen;

  /** Make it before the guest starts, so that no change is missed. */
  ClassPathWatcher(String classPath) {
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      entries.add(Path.of(entry));
      entries.addAll(ManifestClassPath.of(entries.getLast()));
    }
    seen = stamps();
    for (Path entry : entries) {
      try {
        applied.put(entry, ClassFiles.versionsIn(entry));
      } catch (IOException skippedByTheGuestToo) {
        applied.put(entry, Map.of());
      }
    }
  }

  void start(Isolate isolate) {
    Thread.ofPlatform()
        .name("belljar-watcher")
        .daemon()
        .start(
            () -> {
              try {
                watch(isolate);
              } catch (InterruptedException | IsolateEndedError _) {
                // There is nothing left to swap.
              }
            });
  }

  private void watch(Isolate isolate) throws InterruptedException {
    long changedAt = 0;
    boolean due = false;
    String unreported = null;
    for (Duration pause = INTERVAL; isolate.awaitEnd(pause) == null; ) {
      long start = System.nanoTime();
      Map<Path, Stamp> before = seen;
      seen = stamps();
      // A large tree gets at most a tenth of a core.
      pause = Duration.ofNanos(Math.max(INTERVAL.toNanos(), 9 * (System.nanoTime() - start)));
      if (!seen.equals(before)) {
        changedAt = System.nanoTime();
        due = true;
        unreported = null;
      } else if (due && start - changedAt >= QUIET.toNanos()) {
        due = false;
        unreported = trySwap(isolate);
      } else if (unreported != null && start - changedAt >= PATIENCE.toNanos()) {
        report("waiting for " + unreported);
        unreported = null;
      }
    }
  }

  /** Returns what is incomplete, if anything is. */
  private @Nullable String trySwap(Isolate isolate) {
    long start = System.nanoTime();
    Map<Path, Map<String, Object>> versions = new HashMap<>();
    Map<String, byte[]> classFiles = new TreeMap<>();
    Set<String> shadowing = new HashSet<>();
    boolean hasJars = false;
    for (Path entry : entries) {
      Map<String, Object> before = applied.getOrDefault(entry, Map.of());
      try {
        Map<String, Object> now = ClassFiles.versionsIn(entry);
        hasJars |= Files.isRegularFile(entry);
        versions.put(entry, now);
        Set<String> changed = new HashSet<>(now.keySet());
        changed.removeIf(name -> !shadowing.add(name));
        // javac numbers anonymous classes through a whole top-level class, so all of that counts.
        Set<String> topLevel = new HashSet<>();
        for (String name : changed) {
          if (!Objects.equals(now.get(name), before.get(name))) {
            topLevel.add(topLevelOf(name));
          }
        }
        changed.removeIf(name -> !topLevel.contains(topLevelOf(name)));
        classFiles.putAll(ClassFiles.read(entry, changed));
      } catch (IOException | IllegalArgumentException e) {
        if (!before.isEmpty())
          return entry + ": " + (Files.exists(entry) ? e.getMessage() : "it is gone");
      }
    }
    for (var file : Map.copyOf(classFiles).entrySet()) {
      String name = file.getKey();
      try {
        // No loader would look for a class in a file of another name.
        if (!ClassFileParser.parse(file.getValue(), name, true).name().equals(name))
          classFiles.remove(name);
      } catch (LinkageFailure failure) {
        return name + ".class: " + failure.getMessage();
      }
    }
    // The next poll finds the change, and starts over.
    if (!stamps().equals(seen)) return null;
    SwapResult result = Swaps.request(isolate, classFiles, hasJars, Callers.NO_LIMITS);
    if (result instanceof SwapResult.Applied) applied.putAll(versions);
    report(result, classFiles.keySet(), Duration.ofNanos(System.nanoTime() - start));
    return null;
  }

  private static String topLevelOf(String name) {
    return name.contains("$") ? name.substring(0, name.indexOf('$')) : name;
  }

  private Map<Path, Stamp> stamps() {
    Map<Path, Stamp> all = new HashMap<>();
    for (Path entry : entries) {
      Map<Path, Stamp> stamps = Stamp.allOf(entry);
      if (Files.isDirectory(entry))
        stamps.keySet().removeIf(file -> !file.toString().endsWith(".class"));
      all.putAll(stamps);
    }
    return all;
  }

  private static void report(SwapResult result, Set<String> offered, Duration time) {
    switch (result) {
      case SwapResult.Refused(String reason) -> report("not swapped: " + reason);
      case SwapResult.Applied(List<String> names, _) when names.isEmpty() -> {
        if (!offered.isEmpty()) report("nothing to swap: no loaded class has changed");
      }
      case SwapResult.Applied(List<String> names, _) ->
          report(
              "swapped "
                  + String.join(", ", names.subList(0, Math.min(names.size(), NAMES_SHOWN)))
                  + (names.size() > NAMES_SHOWN
                      ? " and " + (names.size() - NAMES_SHOWN) + " more"
                      : "")
                  + " in "
                  + time.toMillis()
                  + " ms");
    }
  }

  /** A verifier's message goes on for many lines, of which the first few say where and why. */
  private static void report(String text) {
    System.err.println("belljar: " + Words.printable(text.replaceAll("\\s*\n\\s*", " ")));
  }
}
