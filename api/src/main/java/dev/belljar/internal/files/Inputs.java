package dev.belljar.internal.files;

import dev.belljar.vm.host.ManifestClassPath;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The files that something was made from, or would have been made from had they existed. A folder
 * on a class path may hold any number of other files, so only the places that were searched count.
 */
public final class Inputs {
  private record Watch(Supplier<Stamps> look, Stamps seen) {}

  private final Set<Path> entries = new HashSet<>();
  private final List<Path> folders = new ArrayList<>();
  private final List<Watch> watches = new CopyOnWriteArrayList<>();
  private final Instant start;
  private volatile boolean unsure;

  /** Make it before anything is read. The entries are files, jars and folders of classes. */
  public Inputs(List<Path> entries) {
    entries.forEach(this::addEntry);
    addUnread(() -> Stamps.of(this.entries));
    start = Instant.now();
  }

  private void addUnread(Supplier<Stamps> look) {
    Stamps stamps = look.get();
    try {
      stamps.settle();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      unsure = true;
    }
    watches.add(new Watch(look, stamps));
  }

  private void addEntry(Path entry) {
    if (!entries.add(entry)) return;
    if (Files.isDirectory(entry)) folders.add(entry);
    else ManifestClassPath.named(entry).forEach(this::addEntry);
  }

  /** Adds classes that were loaded, by their internal names. */
  public void addClasses(Collection<String> names) {
    Set<Path> files = new HashSet<>();
    for (Path file : inEachFolder(names.stream().map(name -> name + ".class").toList())) {
      // One missing folder stands for all the classes of a library that came from a jar.
      Path place = file;
      for (Path above = file.getParent();
          above != null && !Files.exists(above);
          above = above.getParent()) place = above;
      files.add(place);
    }
    addRead(() -> Stamps.of(files));
  }

  /** Adds packages that were listed, by their internal names. */
  public void addPackages(Collection<String> names) {
    List<Path> packages = inEachFolder(names);
    addRead(() -> Stamps.of(packages.stream().flatMap(Inputs::classFilesIn).toList()));
  }

  /** Adds all that is in a folder now. */
  public void addTree(Path folder) {
    watches.add(new Watch(() -> Stamps.ofTree(folder), Stamps.ofTree(folder)));
  }

  /** Adds the wanted files in some folders, before they are read. */
  public void watchSources(List<Path> roots, Predicate<Path> wanted) {
    if (!roots.isEmpty()) addUnread(() -> Stamps.ofTrees(roots, wanted));
  }

  private void addRead(Supplier<Stamps> look) {
    Stamps stamps = look.get();
    if (!stamps.hadSettledBy(start)) unsure = true;
    watches.add(new Watch(look, stamps));
  }

  private List<Path> inEachFolder(Collection<String> names) {
    List<Path> paths = new ArrayList<>();
    for (String name : names) {
      try {
        for (Path folder : folders) paths.add(folder.resolve(name));
      } catch (InvalidPathException cameFromNoFile) {
        // A guest can give the classes that it makes any name.
      }
    }
    return paths;
  }

  private static Stream<Path> classFilesIn(Path folder) {
    String[] names = folder.toFile().list((_, name) -> name.endsWith(".class"));
    return names == null ? Stream.empty() : Arrays.stream(names).map(folder::resolve);
  }

  /** False also if a file may have changed while it was being read. */
  public boolean areCurrent() {
    return !unsure && watches.stream().allMatch(each -> each.look.get().equals(each.seen));
  }
}
