package dev.belljar.vm.jdk.nio;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The conventions of {@code UnixNativeDispatcher}: C strings in, {@code UnixException} out. */
final class UnixCalls {

  private static final int NO_FOLLOW = 0x100;
  private static final Set<String> CHANGING_METHODS =
      Set.of("implDelete", "move", "createDirectories", "setTimes", "setAttribute");

  interface Call<T> {
    T on(Host host) throws PosixException;
  }

  interface Action {
    void on(Host host) throws PosixException;
  }

  interface FileCall<T> {
    T on(Host host, OpenFile file) throws PosixException;
  }

  private UnixCalls() {}

  static <T> T onFile(GuestThread thread, int fd, FileCall<T> call) {
    return call(
        thread,
        null,
        host -> {
          try (Descriptor descriptor = host.descriptors().use(fd)) {
            return call.on(host, descriptor.as(OpenFile.class, Errno.EBADF));
          }
        });
  }

  /** Makes a call that may block. The subject names the file in a denial. */
  static <T> T call(GuestThread thread, @Nullable GuestPath subject, Call<T> call) {
    try (var _ = thread.blocking()) {
      return call.on(thread.isolate().host());
    } catch (PosixException e) {
      throw raise(thread, subject, e);
    }
  }

  static void run(GuestThread thread, @Nullable GuestPath subject, Action action) {
    try (var _ = thread.blocking()) {
      action.on(thread.isolate().host());
    } catch (PosixException e) {
      throw raise(thread, subject, e);
    }
  }

  /**
   * A {@code UnixException} holds an errno or a text but not both, so a refusal skips it and throws
   * what the caller would have made of it, with the reason added.
   */
  static GuestException raise(
      GuestThread thread, @Nullable GuestPath subject, PosixException failure) {
    if (!failure.isRefusal() || subject == null) {
      return thread.raise(
          Calls.construct(thread, "sun/nio/fs/UnixException", "(I)V", failure.errno()));
    }
    String type = failure.errno() == Errno.EACCES ? "AccessDeniedException" : "FileSystemException";
    return thread.raise(
        Calls.construct(
            thread,
            "java/nio/file/" + type,
            "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)V",
            subject.path().toString(),
            null,
            forWholeOperation(thread, subject, failure).reason()));
  }

  /**
   * The JDK looks at a file before it changes it. If the look is refused, the grant to name is the
   * one that the change needs.
   */
  private static PosixException forWholeOperation(
      GuestThread thread, GuestPath path, PosixException refusal) {
    List<String> methods = methodsUnderWay(thread);
    // A copy follows the links of its source, and not those of its target.
    if (Collections.disjoint(methods, CHANGING_METHODS)
        && !methods.containsAll(List.of("copy", "lstat0"))) return refusal;
    try (var _ = thread.blocking()) {
      thread.isolate().host().files().checkChange(path);
      return refusal;
    } catch (PosixException wider) {
      return wider.isRefusal() ? wider : refusal;
    }
  }

  /** The names of the file system's own methods that have led to this call. */
  static List<String> methodsUnderWay(GuestThread thread) {
    List<String> names = new ArrayList<>();
    StackCursor frames = new StackCursor(thread);
    for (Position frame = frames.next(); frame != null; frame = frames.next()) {
      String home = frame.method().holder().packageName();
      if (!home.equals("sun/nio/fs") && !home.equals("java/nio/file")) break;
      names.add(frame.method().name());
    }
    return names;
  }

  /** A longer string is cut, and is then still too long for any call. */
  static CString stringAt(GuestThread thread, long address) {
    int length = 0;
    while (length < CString.MAX_PATH && thread.memory.getByte(address + length) != 0) length++;
    return CString.of(thread.memory.read(address, length));
  }

  static GuestPath pathAt(GuestThread thread, long address) {
    return GuestPath.of(stringAt(thread, address));
  }

  /** A path relative to an open folder. */
  static GuestPath pathAt(GuestThread thread, int folder, long address) {
    return new GuestPath(folder, stringAt(thread, address));
  }

  static boolean follows(int flags) {
    return (flags & NO_FOLLOW) == 0;
  }
}
