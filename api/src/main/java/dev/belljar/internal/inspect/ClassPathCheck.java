package dev.belljar.internal.inspect;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.inspect.ClassReport;
import dev.belljar.vm.inspect.LinkCheck;
import dev.belljar.vm.inspect.StaticLoader;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The classes of some jars and folders, as the application's loader would find them. */
public final class ClassPathCheck {
  /** What is wrong with a class path. The duplicates are those of single classes, or of pairs. */
  public record Findings(
      int entries,
      int classes,
      List<ClassPathEntry.Damage> damaged,
      List<Conflict> versionConflicts,
      List<? extends Record> duplicates,
      List<LinkCheck.Fault> brokenReferences) {
    public boolean hasNoFault() {
      return Stream.of(damaged, versionConflicts, duplicates, brokenReferences)
          .allMatch(List::isEmpty);
    }

    /** Two versions of a library share hundreds of classes, which nobody wants to read. */
    public Findings byPair() {
      Map<List<String>, List<Duplicate>> groups =
          duplicates.stream()
              .map(Duplicate.class::cast)
              .collect(
                  Collectors.groupingBy(
                      each -> List.of(each.usedFrom, each.shadowedIn),
                      LinkedHashMap::new,
                      Collectors.toList()));
      return new Findings(
          entries,
          classes,
          damaged,
          versionConflicts,
          groups.values().stream().map(Overlap::of).toList(),
          brokenReferences);
    }
  }

  record Conflict(
      String artifact, String used, String usedFrom, String shadowed, String shadowedIn) {}

  record Duplicate(String className, String usedFrom, String shadowedIn, boolean identical) {}

  record Overlap(String usedFrom, String shadowedIn, int count, int differing, String example) {
    static Overlap of(List<Duplicate> all) {
      List<Duplicate> differing = all.stream().filter(each -> !each.identical).toList();
      Duplicate example = (differing.isEmpty() ? all : differing).getFirst();
      return new Overlap(
          example.usedFrom, example.shadowedIn, all.size(), differing.size(), example.className);
    }
  }

  private final List<ClassPathEntry> entries;
  private final Map<String, StaticLoader.Supplied> winners = new LinkedHashMap<>();

  public ClassPathCheck(List<String> sources) {
    entries =
        sources.stream().distinct().toList().parallelStream().map(ClassPathEntry::new).toList();
    for (ClassPathEntry entry : entries)
      for (ClassFile file : entry.classes)
        winners.putIfAbsent(file.name(), new StaticLoader.Supplied(file, entry.source));
  }

  public Findings findings() {
    return new Findings(
        entries.size(),
        winners.size(),
        entries.stream().flatMap(entry -> entry.damage.stream()).toList(),
        versionConflicts(),
        duplicates(),
        withLoader(loader -> LinkCheck.of(loader, winners.values())));
  }

  /**
   * @throws IllegalArgumentException if the class or a supertype cannot be loaded
   */
  public ClassReport.Description describe(String className) {
    try {
      return withLoader(loader -> ClassReport.of(loader, className.replace('.', '/')));
    } catch (LinkageFailure failure) {
      throw new IllegalArgumentException(
          "cannot load "
              + className
              + ": "
              + failure.errorClass().replace('/', '.')
              + ": "
              + failure.getMessage(),
          failure);
    }
  }

  /**
   * Names the class in the first entry, which is a class file.
   *
   * @throws IllegalArgumentException if that cannot be read
   */
  public String firstClass() {
    ClassPathEntry entry = entries.getFirst();
    if (entry.classes.isEmpty())
      throw new IllegalArgumentException(
          "cannot read "
              + entry.source
              + (entry.damage.isEmpty() ? "" : ": " + entry.damage.getFirst().problem()));
    return entry.classes.getFirst().name();
  }

  private <T> T withLoader(Function<StaticLoader, T> question) {
    try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.INTERPRET))) {
      return question.apply(new StaticLoader(engine.image(), winners));
    }
  }

  private List<Conflict> versionConflicts() {
    Map<String, ClassPathEntry> firstWith = new HashMap<>();
    List<Conflict> conflicts = new ArrayList<>();
    for (ClassPathEntry entry : entries) {
      entry.artifacts.forEach(
          (artifact, version) -> {
            ClassPathEntry first = firstWith.computeIfAbsent(artifact, _ -> entry);
            String used = first.artifacts.getOrDefault(artifact, version);
            if (!used.equals(version))
              conflicts.add(new Conflict(artifact, used, first.source, version, entry.source));
          });
    }
    return conflicts;
  }

  private List<Duplicate> duplicates() {
    List<Duplicate> duplicates = new ArrayList<>();
    for (ClassPathEntry entry : entries) {
      for (ClassFile file : entry.classes) {
        StaticLoader.Supplied winner = winners.get(file.name());
        if (winner == null || winner.source().equals(entry.source)) continue;
        duplicates.add(
            new Duplicate(
                file.name().replace('/', '.'),
                winner.source(),
                entry.source,
                Arrays.equals(file.bytes(), winner.file().bytes())));
      }
    }
    return duplicates;
  }
}
