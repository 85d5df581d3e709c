package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.explain.Explanations;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Monitors;
import dev.belljar.vm.runtime.Strings;

/** Clocks, the standard streams' fields, interned strings and the end of the program. */
@NativesOf({"java/lang/System", "java/lang/Runtime", "java/lang/Shutdown", "java/lang/String"})
public final class SystemNatives {
  private static final String SYSTEM = "java/lang/System";

  private SystemNatives() {}

  @Native
  static void setIn0(GuestThread thread, @Ref int stream) {
    Mirrors.putStatic(thread, SYSTEM, "in", stream);
  }

  @Native
  static void setOut0(GuestThread thread, @Ref int stream) {
    Mirrors.putStatic(thread, SYSTEM, "out", stream);
  }

  @Native
  static void setErr0(GuestThread thread, @Ref int stream) {
    Mirrors.putStatic(thread, SYSTEM, "err", stream);
  }

  @Native(leaf = true)
  public static long currentTimeMillis(ThreadContext thread) {
    return ((GuestThread) thread).currentTimeMillis();
  }

  @Native(leaf = true)
  public static long nanoTime(ThreadContext thread) {
    return ((GuestThread) thread).nanoTime();
  }

  @Native(leaf = true)
  public static int identityHashCode(ThreadContext thread, @Ref int object) {
    return Monitors.identityHash(thread, object);
  }

  @Native
  static String mapLibraryName(GuestThread thread, String name) {
    try {
      return System.mapLibraryName(name);
    } catch (IllegalArgumentException tooLong) {
      throw thread.raise(Exceptions.ILLEGAL_ARGUMENT, tooLong.getMessage());
    }
  }

  @Native
  static int availableProcessors(GuestThread thread) {
    return thread.isolate().options().availableProcessors();
  }

  /** HotSpot posts a flight recorder event here. */
  @Native
  static void beforeHalt() {}

  @Native
  static void halt0(GuestThread thread, int status) {
    if (status != 0) Explanations.noteFailedLaunch(thread);
    thread.isolate().end(new Ending.Exited(status));
    throw new IsolateEndedError();
  }

  @Native
  static @Ref int intern(GuestThread thread, @Ref int string) {
    return Strings.intern(thread, Strings.read(thread, string), string);
  }
}
