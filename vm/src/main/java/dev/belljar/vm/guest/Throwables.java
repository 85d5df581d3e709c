package dev.belljar.vm.guest;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.runtime.Backtrace;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Strings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies a guest's throwables to the host. */
public final class Throwables {
  private static final int MAX_MESSAGE = 8192;
  private static final int MAX_CAUSES = 8;
  private static final String GET_MESSAGE = "getMessage";
  private static final String RETURNS_STRING = "()Ljava/lang/String;";

  private Throwables() {}

  /**
   * @param runsGuestCode whether to call a {@code getMessage} that the program has overridden,
   *     which the program could notice
   */
  public static Thrown copy(GuestThread thread, Handle throwable, boolean runsGuestCode) {
    try (var _ = thread.scope()) {
      return copy(thread, throwable, runsGuestCode, MAX_CAUSES);
    }
  }

  private static Thrown copy(
      GuestThread thread, Handle throwable, boolean runsGuestCode, int causesLeft) {
    // Named by class, since a subclass may have fields of the same names.
    VmClass base = thread.jdkClass("java/lang/Throwable");
    Handle next = thread.handle((int) throwable.get(base.field("cause")));
    Thrown cause =
        next.isNull() || next.ref() == throwable.ref() || causesLeft == 0
            ? null
            : copy(thread, next, runsGuestCode, causesLeft - 1);
    return new Thrown(
        throwable.type().binaryName(),
        messageOf(thread, throwable, base, runsGuestCode),
        framesOf(thread, thread.handle((int) throwable.get(base.field("backtrace")))),
        cause,
        throwable.isInstanceOf(thread.jdkClass(Exceptions.OUT_OF_MEMORY))
            || (cause != null && cause.outOfMemory()));
  }

  private static @Nullable String messageOf(
      GuestThread thread, Handle throwable, VmClass base, boolean runsGuestCode) {
    int message = (int) throwable.get(base.field("detailMessage"));
    VmMethod getter =
        Calls.select(thread, throwable.type(), base.method(GET_MESSAGE, RETURNS_STRING));
    if (getter.holder() != base && (runsGuestCode || getter.holder().isOfImage())) {
      try {
        message = (int) Calls.exact(thread, getter, throwable);
      } catch (GuestException e) {
        thread.takeException();
        return null;
      }
    }
    return message == 0 ? null : Strings.readStart(thread, message, MAX_MESSAGE);
  }

  private static List<StackTraceElement> framesOf(GuestThread thread, Handle backtrace) {
    if (backtrace.isNull()) return List.of();
    return Backtrace.read(thread, backtrace).stream().map(Backtrace::elementOf).toList();
  }
}
