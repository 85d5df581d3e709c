package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.host.Accounts;
import dev.belljar.vm.host.Errno;
import dev.belljar.vm.host.FileMetadata;
import dev.belljar.vm.host.FileStatus;
import dev.belljar.vm.host.PathBytes;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The calls of {@code sun.nio.fs} that read and change attributes, owners and file stores. */
@NativesOf({"sun/nio/fs/UnixNativeDispatcher", "sun/nio/fs/LinuxFileSystem"})
final class UnixAttributeNatives {
  private static final String USER_NAMESPACE = "user.";
  private static final int MAX_ATTRIBUTE_SIZE = 64 << 10;
  private static final List<String> MOUNT_FIELDS = List.of("name", "dir", "fstype", "opts");

  private UnixAttributeNatives() {}

  /** Returns the errno, since a missing file is too common for an exception. */
  @Native
  static int stat0(GuestThread thread, long name, Handle attributes) {
    Path path = UnixCalls.pathAt(thread, name);
    FileStatus status;
    try (var _ = thread.blocking()) {
      status = thread.isolate().host().metadata().status(path, true);
    } catch (PosixException e) {
      if (e.isRefusal()) {
        throw UnixCalls.raise(thread, path, e);
      }
      return e.errno().number();
    }
    fill(attributes, status);
    return 0;
  }

  @Native
  static void lstat0(GuestThread thread, long name, Handle attributes) {
    Path path = UnixCalls.pathAt(thread, name);
    fill(attributes, UnixCalls.call(thread, path, host -> host.metadata().status(path, false)));
  }

  @Native
  static void fstat0(GuestThread thread, int fd, Handle attributes) {
    fill(
        attributes,
        UnixCalls.call(thread, null, host -> host.metadata().status(host.descriptors().get(fd))));
  }

  @Native
  static void fstatat0(GuestThread thread, int folder, long name, int flags, Handle attributes) {
    Path path = UnixCalls.pathAt(thread, folder, name);
    fill(
        attributes,
        UnixCalls.call(
            thread, path, host -> host.metadata().status(path, UnixCalls.follows(flags))));
  }

  private static void fill(Handle attributes, FileStatus status) {
    attributes.put("st_mode", status.mode());
    attributes.put("st_ino", status.inode());
    attributes.put("st_dev", status.device());
    attributes.put("st_rdev", status.specialDevice());
    attributes.put("st_nlink", status.links());
    attributes.put("st_uid", status.user());
    attributes.put("st_gid", status.group());
    attributes.put("st_size", status.size());
    putTime(attributes, "st_atime_sec", "st_atime_nsec", status.accessed());
    putTime(attributes, "st_mtime_sec", "st_mtime_nsec", status.modified());
    putTime(attributes, "st_ctime_sec", "st_ctime_nsec", status.changed());
    putTime(attributes, "st_birthtime_sec", "st_birthtime_nsec", status.created());
    attributes.put("birthtime_available", true);
  }

  private static void putTime(Handle attributes, String seconds, String nanos, Instant time) {
    attributes.put(seconds, time.getEpochSecond());
    attributes.put(nanos, time.getNano());
  }

  /** Returns the errno. */
  @Native
  static int access0(GuestThread thread, long name, int modes) {
    Path path = UnixCalls.pathAt(thread, name);
    try (var _ = thread.blocking()) {
      thread.isolate().host().metadata().checkAccess(path, modes);
      return 0;
    } catch (PosixException e) {
      // The other callers answer with a boolean.
      if (e.isRefusal() && UnixCalls.methodsUnderWay(thread).contains("checkAccess"))
        throw UnixCalls.raise(thread, path, e);
      return e.errno().number();
    }
  }

  @Native
  static void chown0(GuestThread thread, long name, int user, int group) {
    setOwner(thread, UnixCalls.pathAt(thread, name), user, group, true);
  }

  @Native
  static void lchown0(GuestThread thread, long name, int user, int group) {
    setOwner(thread, UnixCalls.pathAt(thread, name), user, group, false);
  }

  @Native
  static void fchown0(GuestThread thread, int fd, int user, int group) {
    setOwner(thread, UnixCalls.pathOf(thread, fd), user, group, true);
  }

  private static void setOwner(GuestThread thread, Path path, int user, int group, boolean follow) {
    UnixCalls.run(thread, path, host -> host.metadata().setOwner(path, user, group, follow));
  }

  @Native
  static void chmod0(GuestThread thread, long name, int mode) {
    fchmodat0(thread, UnixCalls.WORKING_DIRECTORY, name, mode, 0);
  }

  @Native
  static void fchmod0(GuestThread thread, int fd, int mode) {
    Path path = UnixCalls.pathOf(thread, fd);
    UnixCalls.run(thread, path, host -> host.metadata().setMode(path, mode, true));
  }

  @Native
  static void fchmodat0(GuestThread thread, int folder, long name, int mode, int flags) {
    Path path = UnixCalls.pathAt(thread, folder, name);
    UnixCalls.run(
        thread, path, host -> host.metadata().setMode(path, mode, UnixCalls.follows(flags)));
  }

  /** Linux has no permissions on links. */
  @Native
  static boolean fchmodatNoFollowSupported0() {
    return false;
  }

  @Native
  static void futimens0(GuestThread thread, int fd, long accessed, long modified) {
    setTimes(thread, UnixCalls.pathOf(thread, fd), accessed, modified, true);
  }

  @Native
  static void utimensat0(
      GuestThread thread, int folder, long name, long accessed, long modified, int flags) {
    setTimes(
        thread,
        UnixCalls.pathAt(thread, folder, name),
        accessed,
        modified,
        UnixCalls.follows(flags));
  }

  private static void setTimes(
      GuestThread thread, Path path, long accessed, long modified, boolean follow) {
    FileTime accessTime = FileTime.from(accessed, TimeUnit.NANOSECONDS);
    FileTime modifyTime = FileTime.from(modified, TimeUnit.NANOSECONDS);
    UnixCalls.run(
        thread, path, host -> host.metadata().setTimes(path, accessTime, modifyTime, follow));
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
    String name = accounts.nameOf(thread.isolate().host(), id);
    if (name == null) {
      throw UnixCalls.raise(thread, null, new PosixException(Errno.ENOENT));
    }
    return name.getBytes(StandardCharsets.ISO_8859_1);
  }

  @Native
  static int getpwnam0(GuestThread thread, long name) {
    return Accounts.USERS.idOf(thread.isolate().host(), UnixCalls.textAt(thread, name));
  }

  @Native
  static int getgrnam0(GuestThread thread, long name) {
    return Accounts.GROUPS.idOf(thread.isolate().host(), UnixCalls.textAt(thread, name));
  }

  @Native
  static void statvfs0(GuestThread thread, long name, Handle attributes) {
    Path path = UnixCalls.pathAt(thread, name);
    FileMetadata.Space space = UnixCalls.call(thread, path, host -> host.metadata().space(path));
    attributes.put("f_frsize", space.blockSize());
    attributes.put("f_blocks", space.total() / space.blockSize());
    attributes.put("f_bfree", space.free() / space.blockSize());
    attributes.put("f_bavail", space.usable() / space.blockSize());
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
  static int fgetxattr0(GuestThread thread, int fd, long nameAddress, long value, int size) {
    Path path = UnixCalls.pathOf(thread, fd);
    String name = attributeName(thread, nameAddress);
    return deliver(
        thread,
        UnixCalls.call(thread, path, host -> host.metadata().attribute(path, name)),
        value,
        size);
  }

  @Native
  static void fsetxattr0(
      GuestThread thread, int fd, long nameAddress, long valueAddress, int size) {
    Path path = UnixCalls.pathOf(thread, fd);
    String name = attributeName(thread, nameAddress);
    if (size > MAX_ATTRIBUTE_SIZE) {
      throw UnixCalls.raise(thread, path, new PosixException(Errno.E2BIG));
    }
    byte[] value = thread.memory.read(valueAddress, size);
    UnixCalls.run(thread, path, host -> host.metadata().setAttribute(path, name, value));
  }

  @Native
  static void fremovexattr0(GuestThread thread, int fd, long nameAddress) {
    Path path = UnixCalls.pathOf(thread, fd);
    String name = attributeName(thread, nameAddress);
    UnixCalls.run(thread, path, host -> host.metadata().removeAttribute(path, name));
  }

  @Native
  static int flistxattr(GuestThread thread, int fd, long list, int size) {
    Path path = UnixCalls.pathOf(thread, fd);
    StringBuilder names = new StringBuilder();
    for (String name : UnixCalls.call(thread, null, host -> host.metadata().attributeNames(path))) {
      names.append(USER_NAMESPACE).append(name).append('\0');
    }
    return deliver(thread, names.toString().getBytes(PathBytes.ENCODING), list, size);
  }

  private static String attributeName(GuestThread thread, long address) {
    String name = UnixCalls.textAt(thread, address);
    if (!name.startsWith(USER_NAMESPACE)) {
      throw UnixCalls.raise(thread, null, new PosixException(Errno.ENOTSUP));
    }
    return name.substring(USER_NAMESPACE.length());
  }

  /** A size of zero only asks how much room is needed. */
  private static int deliver(GuestThread thread, byte[] bytes, long address, int size) {
    if (size != 0 && size < bytes.length) {
      throw UnixCalls.raise(thread, null, new PosixException(Errno.ERANGE));
    }
    if (size != 0) {
      thread.memory.write(address, bytes, 0, bytes.length);
    }
    return bytes.length;
  }
}
