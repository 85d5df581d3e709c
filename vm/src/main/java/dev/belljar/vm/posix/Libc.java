package dev.belljar.vm.posix;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * The functions of the C library that Belljar uses, each under its own name.
 *
 * <p>All take at most six integers or pointers, which the calling convention passes alike. So one
 * method handle serves them all, and a process pays for linking only once.
 */
public enum Libc {
  ACCEPT4,
  BIND,
  CLOSE,
  CONNECT,
  DUP3,
  EPOLL_CREATE1,
  EPOLL_CTL,
  EPOLL_WAIT,
  EVENTFD,
  EXECV,
  FACCESSAT,
  FCHMODAT,
  FCHOWNAT,
  FCNTL,
  FDATASYNC,
  FGETXATTR(Returns.LONG),
  FLISTXATTR(Returns.LONG),
  FLOCK,
  FREMOVEXATTR,
  FSETXATTR,
  FSTATFS,
  FSYNC,
  FTRUNCATE,
  GETDIRENTRIES64(Returns.LONG),
  GETEGID,
  GETEUID,
  GETGRGID_R(Returns.ERRNO),
  GETGRNAM_R(Returns.ERRNO),
  GETGROUPS,
  GETPEERNAME,
  GETPID,
  GETPWNAM_R(Returns.ERRNO),
  GETPWUID_R(Returns.ERRNO),
  GETRANDOM(Returns.LONG),
  GETRLIMIT,
  GETSID,
  GETSOCKNAME,
  GETSOCKOPT,
  INOTIFY_ADD_WATCH,
  INOTIFY_INIT1,
  INOTIFY_RM_WATCH,
  IOCTL,
  LINKAT,
  LISTEN,
  LSEEK(Returns.LONG),
  MADVISE,
  MEMFD_CREATE,
  MINCORE,
  MKDIRAT,
  MMAP(Returns.LONG),
  MREMAP(Returns.LONG),
  MSYNC,
  MUNMAP,
  OPENAT,
  PIPE2,
  POLL,
  POSIX_SPAWN(Returns.ERRNO),
  POSIX_SPAWNATTR_INIT(Returns.ERRNO),
  POSIX_SPAWNATTR_SETFLAGS(Returns.ERRNO),
  POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP(Returns.ERRNO),
  POSIX_SPAWN_FILE_ACTIONS_ADDCLOSE(Returns.ERRNO),
  POSIX_SPAWN_FILE_ACTIONS_ADDDUP2(Returns.ERRNO),
  POSIX_SPAWN_FILE_ACTIONS_DESTROY(Returns.ERRNO),
  POSIX_SPAWN_FILE_ACTIONS_INIT(Returns.ERRNO),
  PREAD(Returns.LONG),
  PTHREAD_KILL(Returns.ERRNO),
  PTHREAD_SELF(Returns.LONG),
  PWRITE(Returns.LONG),
  READ(Returns.LONG),
  READLINKAT(Returns.LONG),
  READV(Returns.LONG),
  REALPATH(Returns.POINTER),
  RECVFROM(Returns.LONG),
  RECVMSG(Returns.LONG),
  RENAMEAT,
  SENDMSG(Returns.LONG),
  SENDTO(Returns.LONG),
  SETSOCKOPT,
  SHUTDOWN,
  SIGACTION,
  SOCKET,
  SOCKETPAIR,
  STATX,
  STRERROR(Returns.POINTER),
  SYMLINKAT,
  SYSCALL,
  TCGETATTR,
  TCSETATTR,
  UNLINKAT,
  UTIMENSAT,
  WAITID,
  WRITE(Returns.LONG),
  WRITEV(Returns.LONG);

  /** The type of a function's result, and how it reports a failure. */
  private enum Returns {
    /** An {@code int} that is -1 if {@code errno} is set. */
    INT,
    /** A {@code long} that is -1 if {@code errno} is set. */
    LONG,
    /** A pointer that is null if {@code errno} is set. */
    POINTER,
    /** The number of the error itself, or zero. */
    ERRNO
  }

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final int ARGUMENTS = 6;

  private final Returns returns;

  @SuppressWarnings("ImmutableEnumChecker") // It is looked up on first use, and never changes.
  private volatile @Nullable MemorySegment address;

  Libc() {
    this(Returns.INT);
  }

  Libc(Returns returns) {
    this.returns = returns;
  }

  /** Linking the method handle takes some 15 ms, which a cold start can spend on another core. */
  public static void linkInBackground() {
    Thread.ofPlatform().daemon().name("belljar-link").start(GETPID::callSurely);
  }

  /** Like {@link #callOnce(Object...)}, but starts again if a signal interrupts the call. */
  public long call(Object... arguments) throws PosixException {
    while (true) {
      try {
        return callOnce(arguments);
      } catch (PosixException e) {
        if (e.errno() != Errno.EINTR) throw e;
      }
    }
  }

  /** Makes a call that only a fault of ours could make fail. */
  public long callSurely(Object... arguments) {
    try {
      return call(arguments);
    } catch (PosixException e) {
      throw new IllegalStateException(this + ": " + e.reason(), e);
    }
  }

  /** Makes a call whose failure nobody could act on. */
  public void callQuietly(Object... arguments) {
    try {
      callOnce(arguments);
    } catch (PosixException _) {
      // The caller has said so by choosing this method.
    }
  }

  /**
   * @param arguments numbers, {@link CString}s, and arrays of primitives or heap buffers. An array
   *     is passed as a pointer to a copy, and gets back what the function wrote there.
   */
  public long callOnce(Object... arguments) throws PosixException {
    long[] words = new long[ARGUMENTS];
    @Nullable Object[] arrays = new Object[ARGUMENTS];
    long total = Long.BYTES;
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Number number) words[i] = number.longValue();
      else total += sizeOf(arrays[i] = arrayOf(arguments[i])) + Long.BYTES;
    }
    long scratch = UNSAFE.allocateMemory(total);
    try {
      long next = scratch + Long.BYTES;
      for (int i = 0; i < arguments.length; i++) {
        Object array = arrays[i];
        if (array == null) continue;
        words[i] = next;
        UNSAFE.copyMemory(array, startOf(array), null, next, sizeOf(array));
        next += (sizeOf(array) + Long.BYTES) & -Long.BYTES;
      }
      long result = invoke(scratch, words[0], words[1], words[2], words[3], words[4], words[5]);
      for (int i = 0; i < arguments.length; i++) {
        Object array = arrays[i];
        if (array != null) UNSAFE.copyMemory(null, words[i], array, startOf(array), sizeOf(array));
      }
      return result;
    } finally {
      UNSAFE.freeMemory(scratch);
    }
  }

  /** A call without boxes or copies, for reads and writes. */
  public long callDirectly(long a, long b, long c, long d) throws PosixException {
    long errno = UNSAFE.allocateMemory(Long.BYTES);
    try {
      return invoke(errno, a, b, c, d, 0, 0);
    } finally {
      UNSAFE.freeMemory(errno);
    }
  }

  /** Zeroed bytes to pass as a C structure. */
  public static ByteBuffer struct(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
  }

  /** The function as a pointer, to pass to another. */
  public long pointer() {
    return address().address();
  }

  private long invoke(long errno, long a, long b, long c, long d, long e, long f)
      throws PosixException {
    long result = Downcall.invoke(address(), errno, a, b, c, d, e, f);
    if (returns == Returns.INT || returns == Returns.ERRNO)
      result = result << Integer.SIZE >> Integer.SIZE;
    if (returns == Returns.ERRNO && result != 0) throw new PosixException((int) result);
    if (result == (returns == Returns.POINTER ? 0 : -1))
      throw new PosixException(UNSAFE.getInt(errno));
    return result;
  }

  private MemorySegment address() {
    MemorySegment known = address;
    if (known == null)
      address = known = Downcall.SYMBOLS.findOrThrow(name().toLowerCase(Locale.ROOT));
    return known;
  }

  private static Object arrayOf(Object argument) {
    if (argument instanceof CString string) return string.terminated();
    return argument instanceof ByteBuffer struct ? struct.array() : argument;
  }

  private static long startOf(Object array) {
    return UNSAFE.arrayBaseOffset(array.getClass());
  }

  private static long sizeOf(Object array) {
    if (array instanceof byte[] bytes) return bytes.length;
    return array instanceof int[] ints
        ? (long) ints.length * Integer.BYTES
        : (long) ((long[]) array).length * Long.BYTES;
  }

  private static final class Downcall {
    static final SymbolLookup SYMBOLS = Linker.nativeLinker().defaultLookup();
    private static final MemorySegment ALL_MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
    private static final ValueLayout WORD = ValueLayout.JAVA_LONG;
    private static final MethodHandle HANDLE =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(WORD, WORD, WORD, WORD, WORD, WORD, WORD),
                Linker.Option.captureCallState("errno"));

    static long invoke(
        MemorySegment function, long errno, long a, long b, long c, long d, long e, long f) {
      try {
        return (long)
            HANDLE.invokeExact(function, ALL_MEMORY.asSlice(errno, Long.BYTES), a, b, c, d, e, f);
      } catch (RuntimeException | Error unchecked) {
        throw unchecked;
      } catch (Throwable impossible) {
        throw new AssertionError(impossible);
      }
    }
  }
}
