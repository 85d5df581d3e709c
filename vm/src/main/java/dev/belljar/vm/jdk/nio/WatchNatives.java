package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.host.Errno;
import dev.belljar.vm.host.FolderWatcher;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.PosixException;
import dev.belljar.vm.host.Selectable;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.file.Path;
import java.util.List;

/** The {@code inotify} calls under {@code WatchService}. */
@NativesOf("sun/nio/fs/LinuxWatchService")
final class WatchNatives {
  private WatchNatives() {}

  @Native
  static int eventSize() {
    return FolderWatcher.HEADER_SIZE;
  }

  /** Of the four words of the header, and of the name after them. */
  @Native
  static Handle eventOffsets(GuestThread thread) {
    int count = FolderWatcher.HEADER_SIZE / Integer.BYTES + 1;
    Handle offsets = thread.handle(Allocation.array(thread, Kind.INT, count));
    for (int i = 0; i < count; i++) {
      offsets.setElement(i, (long) i * Integer.BYTES);
    }
    return offsets;
  }

  @Native
  static int inotifyInit(GuestThread thread) {
    return UnixCalls.call(thread, null, FolderWatcher::open);
  }

  /** A denial is left as a bare errno: anything else would end the guest's watching thread. */
  @Native
  static int inotifyAddWatch(GuestThread thread, int fd, long name, int mask) {
    Path folder = UnixCalls.pathAt(thread, name);
    return UnixCalls.call(
        thread,
        null,
        host -> host.descriptors().get(fd, FolderWatcher.class, Errno.EINVAL).add(folder, mask));
  }

  @Native
  static void inotifyRmWatch(GuestThread thread, int fd, int watch) {
    UnixCalls.run(
        thread,
        null,
        host -> host.descriptors().get(fd, FolderWatcher.class, Errno.EINVAL).remove(watch));
  }

  @Native
  static void configureBlocking(GuestThread thread, int fd, boolean blocking) {
    UnixCalls.run(thread, null, host -> selectable(host, fd).setBlocking(blocking));
  }

  /** The JDK only ever writes to the second and reads from the first, so a pipe will do. */
  @Native
  static void socketpair(GuestThread thread, Handle pair) {
    int[] ends = UnixCalls.call(thread, null, host -> host.network().openPipe(true));
    pair.setElement(0, ends[0]);
    pair.setElement(1, ends[1]);
  }

  @Native
  static int poll(GuestThread thread, int first, int second) {
    return UnixCalls.call(
        thread,
        null,
        host ->
            host.network()
                .await(
                    List.of(selectable(host, first), selectable(host, second)),
                    Selectable.READABLE,
                    Selectable.FOREVER));
  }

  private static Selectable selectable(Host host, int fd) throws PosixException {
    return host.descriptors().get(fd, Selectable.class, Errno.EBADF);
  }
}
