package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.host.file.FolderWatcher;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.List;

/** The {@code inotify} calls under {@code WatchService}. */
@NativesOf("sun/nio/fs/LinuxWatchService")
final class WatchNatives {
  /** An event is four words, of watch, mask, cookie and length of name, and then the name. */
  private static final int HEADER_SIZE = 16;

  private WatchNatives() {}

  @Native
  static int eventSize() {
    return HEADER_SIZE;
  }

  /** The offsets of the four words of an event's header, and of the name after them. */
  @Native
  static Handle eventOffsets(GuestThread thread) {
    int count = HEADER_SIZE / Integer.BYTES + 1;
    Handle offsets = thread.handle(Allocation.array(thread, Kind.INT, count));
    for (int i = 0; i < count; i++) {
      offsets.setElement(i, (long) i * Integer.BYTES);
    }
    return offsets;
  }

  @Native
  static int inotifyInit(GuestThread thread) {
    return UnixCalls.call(thread, null, host -> host.files().openWatcher());
  }

  /** A denial is left as a bare errno: anything else would end the guest's watching thread. */
  @Native
  static int inotifyAddWatch(GuestThread thread, int fd, long name, int mask) {
    GuestPath folder = UnixCalls.pathAt(thread, name);
    return UnixCalls.call(
        thread,
        null,
        host -> {
          try (Descriptor watcher = host.descriptors().use(fd)) {
            return host.files().watch(watcher.as(FolderWatcher.class, Errno.EINVAL), folder, mask);
          }
        });
  }

  @Native
  static void inotifyRmWatch(GuestThread thread, int fd, int watch) {
    UnixCalls.run(
        thread,
        null,
        host -> {
          try (Descriptor watcher = host.descriptors().use(fd)) {
            watcher.as(FolderWatcher.class, Errno.EINVAL).remove(watch);
          }
        });
  }

  @Native
  static void configureBlocking(GuestThread thread, int fd, boolean blocking) {
    UnixCalls.run(
        thread,
        null,
        host -> {
          try (Descriptor descriptor = host.descriptors().use(fd)) {
            system(descriptor).setBlocking(blocking);
          }
        });
  }

  /** The JDK only ever writes to the second and reads from the first, so a pipe will do. */
  @Native
  static void socketpair(GuestThread thread, Handle pair) {
    int[] ends =
        UnixCalls.call(thread, null, host -> host.descriptors().addPipe(host.calls(), true));
    pair.setElement(0, ends[0]);
    pair.setElement(1, ends[1]);
  }

  @Native
  static int poll(GuestThread thread, int first, int second) {
    return UnixCalls.call(
        thread,
        null,
        host -> {
          try (Descriptor one = host.descriptors().use(first);
              Descriptor other = host.descriptors().use(second)) {
            List<SystemDescriptor> both = List.of(system(one), system(other));
            return SystemDescriptor.awaitAny(
                both, SystemDescriptor.READABLE, SystemDescriptor.FOREVER);
          }
        });
  }

  private static SystemDescriptor system(Descriptor descriptor) throws PosixException {
    return descriptor.as(SystemDescriptor.class, Errno.EBADF);
  }
}
