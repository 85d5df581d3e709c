package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Accounts;
import dev.belljar.vm.host.file.FileMetadata;
import dev.belljar.vm.host.file.FileStatus;
import dev.belljar.vm.host.file.FileSystemStatus;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;

/** The calls of {@code sun.nio.fs} that read and change attributes, owners and file stores. */
@NativesOf({"sun/nio/fs/UnixNativeDispatcher", "sun/nio/fs/LinuxFileSystem"})
final class UnixAttributeNatives {
  private static final List<String> MOUNT_FIELDS = List.of("name", "dir", "fstype", "opts");

  private UnixAttributeNatives() {}

  /** Returns the errno, since a missing file is too common for an exception. */
  @Native
  static int stat0(GuestThread thread, long name, Handle attributes) {
    GuestPath path = UnixCalls.pathAt(thread, name);
    FileStatus status;
    try (var _ = thread.blocking()) {
      status = thread.isolate().host().metadata().status(path, true);
    } catch (PosixException e) {
      if (e.isRefusal()) {
        throw UnixCalls.raise(thread, path, e);
      }
      return e.errno();
    }
    fill(thread, attributes, status);
    return 0;
  }

  @Native
  static void lstat0(GuestThread thread, long name, Handle attributes) {
    GuestPath path = UnixCalls.pathAt(thread, name);
    fill(
        thread,
        attributes,
        UnixCalls.call(thread, path, host -> host.metadata().status(path, false)));
  }

  @Native
  static void fstat0(GuestThread thread, int fd, Handle attributes) {
    fill(
        thread,
        attributes,
        UnixCalls.call(
            thread,
            null,
            host -> {
              try (Descriptor descriptor = host.descriptors().use(fd)) {
                return FileStatus.of(descriptor);
              }
            }));
  }

  @Native
  static void fstatat0(GuestThread thread, int folder, long name, int flags, Handle attributes) {
    GuestPath path = UnixCalls.pathAt(thread, folder, name);
    fill(
        thread,
        attributes,
        UnixCalls.call(
            thread, path, host -> host.metadata().status(path, UnixCalls.follows(flags))));
  }

  private static void fill(GuestThread thread, Handle attributes, FileStatus status) {
    attributes.put("st_mode", status.mode());
    attributes.put("st_ino", status.inode());
    attributes.put("st_dev", status.device());
    attributes.put("st_rdev", status.specialDevice());
    attributes.put("st_nlink", status.links());
    attributes.put("st_uid", status.user());
    attributes.put("st_gid", status.group());
    attributes.put("st_size", status.size());
    putTime(
        attributes,
        "st_atime_sec",
        "st_atime_nsec",
        thread.isolate().dateOfFile(status.time(FileStatus.Time.ACCESSED)));
    putTime(
        attributes,
        "st_mtime_sec",
        "st_mtime_nsec",
        thread.isolate().dateOfFile(status.time(FileStatus.Time.MODIFIED)));
    putTime(
        attributes,
        "st_ctime_sec",
        "st_ctime_nsec",
        thread.isolate().dateOfFile(status.time(FileStatus.Time.CHANGED)));
    putTime(
        attributes,
        "st_birthtime_sec",
        "st_birthtime_nsec",
        thread.isolate().dateOfFile(status.time(FileStatus.Time.CREATED)));
    attributes.put("birthtime_available", status.hasCreationTime());
  }

  private static void putTime(Handle attributes, String seconds, String nanos, Instant time) {
    attributes.put(seconds, time.getEpochSecond());
    attributes.put(nanos, time.getNano());
  }

  /** Returns the errno. */
  @Native
  static int access0(GuestThread thread, long name, int modes) {
    GuestPath path = UnixCalls.pathAt(thread, name);
    try (var _ = thread.blocking()) {
      thread.isolate().host().metadata().checkAccess(path, modes);
      return 0;
    } catch (PosixException e) {
      // The other callers answer with a boolean.
      if (e.isRefusal() && UnixCalls.methodsUnderWay(thread).contains("checkAccess"))
        throw UnixCalls.raise(thread, path, e);
      return e.errno();
    }
  }

  @Native
  static void chown0(GuestThread thread, long name, int user, int group) {
    change(thread, UnixCalls.pathAt(thread, name), true, new FileMetadata.Owner(user, group));
  }

  @Native
  static void lchown0(GuestThread thread, long name, int user, int group) {
    change(thread, UnixCalls.pathAt(thread, name), false, new FileMetadata.Owner(user, group));
  }

  @Native
  static void fchown0(GuestThread thread, int fd, int user, int group) {
    change(thread, fd, new FileMetadata.Owner(user, group));
  }

  @Native
  static void chmod0(GuestThread thread, long name, int mode) {
    fchmodat0(thread, GuestPath.WORKING_DIRECTORY, name, mode, 0);
  }

  @Native
  static void fchmod0(GuestThread thread, int fd, int mode) {
    change(thread, fd, new FileMetadata.Mode(mode));
  }

  @Native
  static void fchmodat0(GuestThread thread, int folder, long name, int mode, int flags) {
    change(
        thread,
        UnixCalls.pathAt(thread, folder, name),
        UnixCalls.follows(flags),
        new FileMetadata.Mode(mode));
  }

  /** Linux has no permissions on links. */
  @Native
  static boolean fchmodatNoFollowSupported0() {
    return false;
  }

  @Native
  static void futimens0(GuestThread thread, int fd, long accessed, long modified) {
    change(thread, fd, times(accessed, modified));
  }

  @Native
  static void utimensat0(
      GuestThread thread, int folder, long name, long accessed, long modified, int flags) {
    change(
        thread,
        UnixCalls.pathAt(thread, folder, name),
        UnixCalls.follows(flags),
        times(accessed, modified));
  }

  private static FileMetadata.Times times(long accessed, long modified) {
    return new FileMetadata.Times(
        Instant.ofEpochSecond(0, accessed), Instant.ofEpochSecond(0, modified));
  }

  private static void change(
      GuestThread thread, GuestPath path, boolean follow, FileMetadata.Change change) {
    UnixCalls.run(thread, path, host -> host.metadata().change(path, follow, change));
  }

  private static void change(GuestThread thread, int fd, FileMetadata.Change change) {
    UnixCalls.onFile(
        thread,
        fd,
        (host, file) -> {
          host.metadata().change(file, change);
          return file;
        });
  }

  @Native
  static byte[] getpwuid(GuestThread thread, int id) {
    return nameOf(thread, Accounts.USERS, id);
  }

  @Native
  static byte[] getgrgid(GuestThread thread, int id) {
    return nameOf(thread, Accounts.GROUPS, id);
  }

  private static byte[] nameOf(GuestThread thread, Accounts accounts, int id) {
    return UnixCalls.call(
        thread,
        null,
        host -> {
          CString name = accounts.nameOf(host, id);
          if (name == null) throw new PosixException(Errno.ENOENT);
          return name.bytes();
        });
  }

  @Native
  static int getpwnam0(GuestThread thread, long address) {
    CString name = UnixCalls.stringAt(thread, address);
    return UnixCalls.call(thread, null, host -> Accounts.USERS.idOf(host, name));
  }

  @Native
  static int getgrnam0(GuestThread thread, long address) {
    CString name = UnixCalls.stringAt(thread, address);
    return UnixCalls.call(thread, null, host -> Accounts.GROUPS.idOf(host, name));
  }

  @Native
  static void statvfs0(GuestThread thread, long name, Handle attributes) {
    GuestPath path = UnixCalls.pathAt(thread, name);
    FileSystemStatus system =
        UnixCalls.call(thread, path, host -> host.metadata().fileSystem(path));
    attributes.put("f_frsize", system.blockSize());
    attributes.put("f_blocks", system.total());
    attributes.put("f_bfree", system.free());
    attributes.put("f_bavail", system.usable());
  }

  /** Replaces the JDK's method, and with it the five natives through which it reads the table. */
  @Native(descriptor = "(Ljava/lang/String;)Ljava/util/List;")
  static Handle getMountEntries(GuestThread thread, Handle self, Handle table) {
    Handle entries = Calls.construct(thread, "java/util/ArrayList", "()V");
    for (List<String> mount : UnixCalls.call(thread, null, host -> host.metadata().mounts())) {
      Handle entry = Calls.construct(thread, "sun/nio/fs/UnixMountEntry", "()V");
      for (int i = 0; i < MOUNT_FIELDS.size(); i++) {
        entry.put(
            MOUNT_FIELDS.get(i),
            Allocation.bytes(thread, mount.get(i).getBytes(StandardCharsets.ISO_8859_1)));
      }
      entries.call("add", "(Ljava/lang/Object;)Z", entry);
    }
    return entries;
  }

  @Native
  static int fgetxattr0(GuestThread thread, int fd, long nameAddress, long address, int size) {
    CString name = UnixCalls.stringAt(thread, nameAddress);
    byte[] value = new byte[Math.clamp(size, 0, FileMetadata.MAX_ATTRIBUTE_SIZE)];
    int length =
        UnixCalls.onFile(
            thread, fd, (host, file) -> host.metadata().readAttribute(file, name, value));
    thread.memory.write(address, value, 0, Math.min(length, value.length));
    return length;
  }

  @Native
  static void fsetxattr0(GuestThread thread, int fd, long nameAddress, long address, int size) {
    if (size < 0 || size > FileMetadata.MAX_ATTRIBUTE_SIZE)
      throw UnixCalls.raise(thread, null, new PosixException(Errno.E2BIG));
    CString name = UnixCalls.stringAt(thread, nameAddress);
    byte[] value = thread.memory.read(address, size);
    UnixCalls.onFile(
        thread,
        fd,
        (host, file) -> {
          host.metadata().setAttribute(file, name, value);
          return file;
        });
  }

  @Native
  static void fremovexattr0(GuestThread thread, int fd, long nameAddress) {
    CString name = UnixCalls.stringAt(thread, nameAddress);
    UnixCalls.onFile(
        thread,
        fd,
        (host, file) -> {
          host.metadata().removeAttribute(file, name);
          return file;
        });
  }

  @Native
  static int flistxattr(GuestThread thread, int fd, long address, int size) {
    byte[] names = new byte[Math.clamp(size, 0, FileMetadata.MAX_ATTRIBUTE_SIZE)];
    int length =
        UnixCalls.onFile(thread, fd, (host, file) -> host.metadata().listAttributes(file, names));
    thread.memory.write(address, names, 0, Math.min(length, names.length));
    return length;
  }
}
