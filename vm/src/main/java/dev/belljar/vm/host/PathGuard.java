package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a guest may use a path, by following it one name at a time as the system would.
 *
 * <p>The walk enters only folders that are granted or that lead to a grant, so links and {@code ..}
 * neither widen a grant nor tell the guest what exists outside it. The result has no link left in
 * it, and {@link HostFiles} keeps the guest from putting one there before it is used.
 */
final class PathGuard {
  /** What a call does to the file. */
  enum Need {
    /** Reads attributes only, which the folders above a grant allow too. */
    LOOK,
    READ,
    WRITE
  }

  private static final int MAX_LINKS = 40;
  private static final Path NULL_DEVICE = Path.of("/dev/null");
  private static final Set<Path> HARMLESS_DEVICES =
      Set.of(NULL_DEVICE, Path.of("/dev/zero"), Path.of("/dev/random"), Path.of("/dev/urandom"));

  private final HostAccess access;
  private final TemporaryFolder temporary;
  private final Path jdk = Path.of(System.getProperty("java.home"));
  private volatile @Nullable Roots roots;

  /** The grants with their links resolved, and every folder on the way to one. */
  private record Roots(List<Path> read, List<Path> write, Path temporary, Set<Path> approaches) {
    boolean allow(Path real, Need need) {
      return isUnder(real, write)
          || (need != Need.WRITE && isUnder(real, read))
          || (need == Need.LOOK && approaches.contains(real));
    }

    private static boolean isUnder(Path real, List<Path> roots) {
      for (Path root : roots) {
        if (real.startsWith(root)) {
          return true;
        }
      }
      return false;
    }
  }

  PathGuard(HostAccess access, TemporaryFolder temporary) {
    this.access = access;
    this.temporary = temporary;
  }

  /** Returns the path that the host should use in place of the guest's. */
  Path resolve(Path given, Need need, boolean followLastLink) throws PosixException, IOException {
    Path path = access.workingDirectory().resolve(given);
    if (access.grants().all() || isAlwaysAllowed(path, need)) {
      return path;
    }
    Roots granted = roots();
    Path real = walk(path, followLastLink, folder -> granted.allow(folder, Need.LOOK));
    if (real == null || !granted.allow(real, need)) {
      throw PosixException.denied((need == Need.WRITE ? "--allow-write=" : "--allow-read=") + path);
    }
    if (real.startsWith(granted.temporary())) {
      temporary.create();
    }
    return real;
  }

  /** Whether a link here would change the meaning of a grant for the isolates that come later. */
  boolean anchorsGrant(Path real) throws IOException {
    return !access.grants().all() && roots().approaches().contains(real);
  }

  /** Whether the host relies on this folder or device staying what and where it is. */
  boolean isFixed(Path real) throws IOException {
    return !access.grants().all() && (real.equals(roots().temporary()) || real.equals(NULL_DEVICE));
  }

  /** The JDK's own links are trusted: packagers point its certificates and settings into /etc. */
  private boolean isAlwaysAllowed(Path path, Need need) {
    if (need == Need.WRITE) {
      return path.equals(NULL_DEVICE);
    }
    return HARMLESS_DEVICES.contains(path)
        || (path.startsWith(jdk) && path.equals(path.normalize()));
  }

  private Roots roots() throws IOException {
    Roots known = roots;
    if (known == null) {
      Set<Path> approaches = new HashSet<>();
      List<Path> read = new ArrayList<>(List.of(realRoot(jdk, approaches)));
      for (Path root : access.grants().read()) {
        read.add(realRoot(root, approaches));
      }
      Path ownFolder = realRoot(temporary.path(), approaches);
      List<Path> write = new ArrayList<>(List.of(ownFolder));
      for (Path root : access.grants().write()) {
        write.add(realRoot(root, approaches));
      }
      realRoot(access.workingDirectory(), approaches);
      known = new Roots(read, write, ownFolder, approaches);
      roots = known;
    }
    return known;
  }

  private static Path realRoot(Path root, Set<Path> approaches) throws IOException {
    Path real;
    try {
      real =
          Objects.requireNonNull(
              walk(root, true, folder -> approaches.add(folder) || approaches.contains(folder)));
    } catch (FileSystemLoopException e) {
      real = root; // No walk ends at a path with a loop in it, so this grants nothing.
    }
    approaches.add(real);
    return real;
  }

  /** Resolves links and dots, or returns null on reaching a folder that may not be entered. */
  private static @Nullable Path walk(Path path, boolean followLastLink, Predicate<Path> mayEnter)
      throws IOException {
    Deque<Path> names = new ArrayDeque<>();
    path.forEach(names::add);
    Path current = Objects.requireNonNull(path.getRoot());
    int links = 0;
    while (!names.isEmpty()) {
      if (!mayEnter.test(current)) {
        return null;
      }
      Path next = current.resolve(names.pop()).normalize();
      if ((followLastLink || !names.isEmpty()) && Files.isSymbolicLink(next)) {
        if (++links > MAX_LINKS) {
          throw new FileSystemLoopException(null);
        }
        Path target = Files.readSymbolicLink(next);
        for (int i = target.getNameCount() - 1; i >= 0; i--) {
          names.push(target.getName(i));
        }
        current = Objects.requireNonNullElse(target.getRoot(), current);
      } else {
        current = next;
      }
    }
    return current;
  }
}
