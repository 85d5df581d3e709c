package dev.belljar.vm.host.file;

import dev.belljar.vm.host.grant.GrantSet;
import dev.belljar.vm.posix.CString;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A guest's grants on files with their links resolved, and every folder on the way to one. */
final class Roots {
  private final List<String> read = new ArrayList<>();
  private final List<String> write = new ArrayList<>();
  private final Set<String> approaches = new HashSet<>();
  private final String temporary;

  Roots(GrantSet grants, CString jdk, Path temporaryFolder, CString workingDirectory) {
    read.add(resolve(jdk));
    for (Path root : grants.read()) read.add(resolve(CString.of(root)));
    temporary = resolve(CString.of(temporaryFolder));
    write.add(temporary);
    for (Path root : grants.write()) write.add(resolve(CString.of(root)));
    resolve(workingDirectory);
  }

  /** The real path of the guest's private folder. */
  String temporary() {
    return temporary;
  }

  boolean allow(String real, Need need) {
    return isUnderAny(real, write)
        || (need != Need.WRITE && isUnderAny(real, read))
        || (need == Need.LOOK && leadToGrant(real));
  }

  /** Whether the path is that of a grant, or of a folder on the way to one. */
  boolean leadToGrant(String real) {
    return approaches.contains(real);
  }

  private static boolean isUnderAny(String real, List<String> roots) {
    for (String root : roots) if (PathNames.isUnder(real, root)) return true;
    return false;
  }

  /** What does not exist yet is taken as it is written. */
  private String resolve(CString root) {
    Deque<String> names = new ArrayDeque<>();
    PathNames.prepend(root.raw(), names);
    String real = "";
    for (int links = 0; !names.isEmpty(); ) {
      approaches.add(real);
      String next = PathNames.step(real, names.pop());
      CString target =
          approaches.contains(next)
              ? null
              : PathNames.linkTarget(GuestPath.WORKING_DIRECTORY, new CString(next));
      // No walk ends at a path with a loop in it, so that grants nothing.
      if (target != null && ++links > PathWalk.MAX_LINKS) return root.raw();
      if (target != null) PathNames.prepend(target.raw(), names);
      real = target == null ? next : target.isAbsolute() ? "" : real;
    }
    approaches.add(real);
    return real;
  }
}
