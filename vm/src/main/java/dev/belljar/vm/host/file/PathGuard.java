package dev.belljar.vm.host.file;

import dev.belljar.vm.host.grant.GrantSet;
import dev.belljar.vm.host.process.ClientProcess;
import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether a guest may use a path, and gives the {@link Place} to use for it. */
final class PathGuard {
  private static final String NULL_DEVICE = "/dev/null";
  private static final Set<String> HARMLESS_DEVICES =
      Set.of(NULL_DEVICE, "/dev/zero", "/dev/random", "/dev/urandom");
  private static final CString JDK = CString.of(System.getProperty("java.home"));
  private static final Path HOST_DIRECTORY = Path.of("").toAbsolutePath();

  private final GrantSet grants;
  private final CString workingDirectory;
  private final @Nullable ClientProcess client;
  private final boolean worksWhereProcessDoes;
  private final TemporaryFolder temporary;
  private final DescriptorTable descriptors;
  private final BlockingCalls calls;
  private volatile @Nullable Roots roots;

  PathGuard(
      GrantSet grants,
      Path workingDirectory,
      @Nullable ClientProcess client,
      TemporaryFolder temporary,
      DescriptorTable descriptors,
      BlockingCalls calls) {
    this.grants = grants;
    this.workingDirectory = CString.of(workingDirectory);
    this.client = client;
    this.worksWhereProcessDoes =
        workingDirectory.equals(client != null ? client.directory() : HOST_DIRECTORY);
    this.temporary = temporary;
    this.descriptors = descriptors;
    this.calls = calls;
  }

  boolean allowsAll() {
    return grants.all();
  }

  CString absolute(CString path) {
    return workingDirectory.resolve(path);
  }

  /** The caller closes the place. */
  Place resolve(GuestPath given, Need need, boolean follow) throws PosixException {
    CString path = given.path();
    if (path.raw().isEmpty()) throw new PosixException(Errno.ENOENT);
    if (path.raw().length() >= CString.MAX_PATH) throw new PosixException(Errno.ENAMETOOLONG);
    if (!path.isAbsolute() && given.folder() != GuestPath.WORKING_DIRECTORY)
      return resolveFrom(openFolder(given.folder()), path, need, follow);
    CString whole = absolute(path);
    if (grants.all()) {
      CString name = worksWhereProcessDoes ? path : whole;
      return new Place(
          null, client != null ? client.reach(name, follow) : name, follow, whole.raw());
    }
    if (isAlwaysAllowed(whole.raw(), need)) return new Place(null, whole, follow, whole.raw());
    return new PathWalk(roots(), temporary, calls).follow(null, whole, whole, need, follow);
  }

  private OpenFile openFolder(int fd) throws PosixException {
    Descriptor descriptor = descriptors.use(fd);
    if (descriptor instanceof OpenFile folder && folder.realPath() != null) return folder;
    descriptor.close();
    throw new PosixException(Errno.ENOTDIR);
  }

  /** An open folder keeps the rights of the path that it was opened by. */
  private Place resolveFrom(OpenFile folder, CString path, Need need, boolean follow)
      throws PosixException {
    CString whole = new CString(folder.realPath() + "/" + path.raw());
    if (grants.all()) return new Place(folder, path, follow, whole.raw());
    return new PathWalk(roots(), temporary, calls).follow(folder, path, whole, need, follow);
  }

  /** Checks a path that has no link in it. Null stands for a file that has no path. */
  void require(@Nullable String real, Need need) throws PosixException {
    if (grants.all()) return;
    if (real == null) throw PosixException.denied("--allow-all");
    if (!roots().allow(real, need)) throw need.denial(PathNames.toPath(real));
  }

  /** Whether a link here would change the meaning of a grant for the isolates that come later. */
  boolean anchorsGrant(Place place) {
    return !grants.all() && roots().leadToGrant(place.real());
  }

  /** Whether the host relies on this folder or device staying what and where it is. */
  boolean isFixed(Place place) {
    return !grants.all()
        && (place.real().equals(roots().temporary()) || place.real().equals(NULL_DEVICE));
  }

  /** The JDK's own links are trusted: packagers point its certificates and settings into /etc. */
  private static boolean isAlwaysAllowed(String path, Need need) {
    if (need == Need.WRITE) return path.equals(NULL_DEVICE);
    return HARMLESS_DEVICES.contains(path)
        || (PathNames.isUnder(path, JDK.raw()) && !path.contains("/.."));
  }

  private Roots roots() {
    Roots known = roots;
    if (known == null) roots = known = new Roots(grants, JDK, temporary.path(), workingDirectory);
    return known;
  }
}
