package dev.belljar.vm.runtime;

import dev.belljar.vm.classes.VmClass;
import org.jspecify.annotations.Nullable;

/** The exceptions that the VM itself throws, in HotSpot's words. */
public final class Exceptions {
  public static final String NULL_POINTER = "java/lang/NullPointerException";
  public static final String ILLEGAL_ARGUMENT = "java/lang/IllegalArgumentException";
  public static final String ILLEGAL_MONITOR_STATE = "java/lang/IllegalMonitorStateException";
  public static final String INTERRUPTED = "java/lang/InterruptedException";
  public static final String OUT_OF_MEMORY = "java/lang/OutOfMemoryError";
  public static final String STACK_OVERFLOW = "java/lang/StackOverflowError";
  public static final String NO_CLASS_DEF_FOUND = "java/lang/NoClassDefFoundError";
  public static final String INCOMPATIBLE_CLASS_CHANGE = "java/lang/IncompatibleClassChangeError";
  public static final String INTERNAL_ERROR = "java/lang/InternalError";

  private Exceptions() {}

  public static Handle create(GuestThread thread, String className, @Nullable String message) {
    return message == null
        ? Calls.construct(thread, className, "()V")
        : Calls.construct(thread, className, "(Ljava/lang/String;)V", message);
  }

  public static GuestException withCause(
      GuestThread thread, String className, @Nullable String message, Handle cause) {
    Handle throwable = create(thread, className, message);
    throwable.put("cause", cause);
    return thread.raise(throwable);
  }

  /** Whether the exception in flight is an instance of this JDK class. */
  public static boolean isPending(GuestThread thread, String className) {
    return thread.classOf(thread.pendingException()).isSubtypeOf(thread.jdkClass(className));
  }

  public static GuestException indexOutOfBounds(GuestThread thread, int index, int length) {
    return thread.raise(
        "java/lang/ArrayIndexOutOfBoundsException",
        "Index " + index + " out of bounds for length " + length);
  }

  public static GuestException divisionByZero(GuestThread thread) {
    return thread.raise("java/lang/ArithmeticException", "/ by zero");
  }

  public static GuestException arrayStore(GuestThread thread, VmClass stored) {
    return thread.raise("java/lang/ArrayStoreException", stored.binaryName());
  }

  /** Runs no guest code, for which there would be no room. */
  public static GuestException stackOverflow(GuestThread thread) {
    Handle error = thread.handle(Allocation.instance(thread, thread.jdkClass(STACK_OVERFLOW)));
    Backtrace.fill(thread, error);
    return thread.raise(error);
  }
}
