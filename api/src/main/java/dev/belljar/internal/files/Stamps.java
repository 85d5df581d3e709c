package dev.belljar.internal.files;

import dev.belljar.vm.host.file.FileStatus;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The state of some files at one time. A later change to any of them makes the stamps differ. */
public record Stamps(Map<Path, Stamp> files) {
  /** The kernel takes the times of files from a clock that moves only this often. */
  private static final Duration CLOCK_TICK = Duration.ofMillis(12);

  /** Old file systems count in whole seconds, and FAT in pairs of them. */
  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  /**
   * The state of one file.
   *
   * @param changed the time of the last status change. Reproducible builds and {@code cp -p} give
   *     different contents one time of modification, but no program can set this one.
   */
  public record Stamp(long size, Instant changed, long device, long inode) {
    private static final Stamp ABSENT = new Stamp(-1, Instant.EPOCH, 0, 0);

    /** Of a folder only the identity counts, since files that do not matter come and go in it. */
    private static Stamp of(Path file, boolean followsLinks) {
      try {
        FileStatus found = FileStatus.of(file, followsLinks);
        if (found.isDirectory()) return new Stamp(0, Instant.EPOCH, found.device(), found.inode());
        Instant changed = found.time(FileStatus.Time.CHANGED);
        return new Stamp(found.size(), changed, found.device(), found.inode());
      } catch (PosixException outOfReach) {
        return ABSENT;
      }
    }

    /** Until then, a second change could leave the same stamp as the first. */
    private Instant settles() {
      return changed.plus(
          changed.truncatedTo(ChronoUnit.SECONDS).equals(changed) ? COARSE_TICK : CLOCK_TICK);
    }
  }

  /** Follows links. The files need not exist. */
  public static Stamps of(Collection<Path> files) {
    Map<Path, Stamp> stamps = new HashMap<>();
    for (Path file : files) stamps.put(file, Stamp.of(file, /* followsLinks= */ true));
    return new Stamps(stamps);
  }

  /**
   * Stamps each root by its real path, and the wanted files below it. Links below a root are not
   * followed, and what is absent or unreadable is left out.
   */
  public static Stamps ofTrees(Collection<Path> roots, Predicate<Path> wanted) {
    Map<Path, Stamp> stamps = new HashMap<>();
    for (Path root : roots) {
      try {
        stampTree(root.toRealPath(), wanted, stamps);
      } catch (IOException absentOrInFlux) {
        // The next look differs from this one.
      }
    }
    return new Stamps(stamps);
  }

  private static void stampTree(Path root, Predicate<Path> wanted, Map<Path, Stamp> stamps)
      throws IOException {
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return visitFile(folder, attributes);
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (file.equals(root) || wanted.test(file))
              stamps.put(file, Stamp.of(file, /* followsLinks= */ false));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
            return FileVisitResult.CONTINUE;
          }
        });
  }

  public static Stamps ofTree(Path root) {
    return ofTrees(List.of(root), _ -> true);
  }

  /** Whether what was read from the files since that moment is what these stamps stand for. */
  public boolean hadSettledBy(Instant moment) {
    return !settles().isAfter(moment);
  }

  /** Waits until any further change is sure to show. Call it before reading the files. */
  void settle() throws InterruptedException {
    Thread.sleep(Duration.between(Instant.now(), settles().plusMillis(1)));
  }

  /** A time in the future comes from another machine's clock, and waiting would not help. */
  private Instant settles() {
    Instant now = Instant.now();
    return files.values().stream()
        .filter(stamp -> !stamp.changed.isAfter(now))
        .map(Stamp::settles)
        .max(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }
}
