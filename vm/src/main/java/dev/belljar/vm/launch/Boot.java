package dev.belljar.vm.launch;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.guest.Console;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.registry.Global;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Backtrace;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Meter;
import dev.belljar.vm.runtime.Mirrors;
import java.util.HashSet;
import java.util.Set;

/** Brings up the JDK in an empty isolate, in the order that HotSpot does and the JDK relies on. */
public final class Boot {
  private static final String SYSTEM = "java/lang/System";
  private static final String THREAD_GROUP = "java/lang/ThreadGroup";
  private static final String UNSAFE_CONSTANTS = "jdk/internal/misc/UnsafeConstants";
  private static final int PAGE_SIZE = 4096;

  private Boot() {}

  /**
   * Makes this thread the guest's main thread and boots. Returns false if the JDK refused, and has
   * said why.
   */
  public static boolean run(GuestThread thread) {
    try (var _ = thread.scope();
        var _ = Meter.engineWork()) {
      describeMachine(thread);
      initialize(thread, "java/lang/String", SYSTEM, "java/lang/Class");
      createMainThread(thread);
      initialize(thread, "java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer");
      Calls.jdkStatic(thread, SYSTEM, "initPhase1", "()V");
      prepareErrors(thread);
      // These depend on each other in a cycle that only this order resolves.
      initialize(
          thread,
          "java/lang/invoke/MethodHandle",
          "java/lang/invoke/MemberName",
          "java/lang/invoke/MethodHandleNatives");
      if ((int) Calls.jdkStatic(thread, SYSTEM, "initPhase2", "(ZZ)I", false, false) != 0)
        return false;
      Calls.jdkStatic(thread, SYSTEM, "initPhase3", "()V");
      return true;
    } catch (GuestException e) {
      Console.print(
          thread,
          "Error occurred during initialization of VM\n"
              + describe(thread, thread.handle(thread.takeException())));
      return false;
    }
  }

  /** The class sets these to zero, and expects the VM to overwrite them. */
  private static void describeMachine(GuestThread thread) {
    initialize(thread, UNSAFE_CONSTANTS);
    Mirrors.putStatic(thread, UNSAFE_CONSTANTS, "ADDRESS_SIZE0", Long.BYTES);
    Mirrors.putStatic(thread, UNSAFE_CONSTANTS, "PAGE_SIZE", PAGE_SIZE);
    Mirrors.putStatic(thread, UNSAFE_CONSTANTS, "BIG_ENDIAN", Raw.BIG_ENDIAN ? 1 : 0);
    Mirrors.putStatic(
        thread, UNSAFE_CONSTANTS, "UNALIGNED_ACCESS", Raw.UNSAFE.unalignedAccess() ? 1 : 0);
  }

  private static void createMainThread(GuestThread thread) {
    Handle system = Calls.construct(thread, THREAD_GROUP, "()V");
    Handle main =
        Calls.construct(
            thread,
            THREAD_GROUP,
            "(Ljava/lang/ThreadGroup;Ljava/lang/String;IZ)V",
            system,
            "main",
            Thread.MAX_PRIORITY,
            false);
    thread.isolate().registry().setGlobal(Global.SYSTEM_THREAD_GROUP, system.ref());
    thread.isolate().registry().setGlobal(Global.MAIN_THREAD_GROUP, main.ref());
    ThreadLife.attach(thread, "main", Global.MAIN_THREAD_GROUP);
  }

  /** When these are needed, there may be no room left to initialise them. */
  private static void prepareErrors(GuestThread thread) {
    initialize(
        thread,
        Exceptions.OUT_OF_MEMORY,
        Exceptions.NULL_POINTER,
        "java/lang/ClassCastException",
        "java/lang/ArrayStoreException",
        "java/lang/ArithmeticException",
        Exceptions.STACK_OVERFLOW,
        Exceptions.ILLEGAL_MONITOR_STATE,
        Exceptions.ILLEGAL_ARGUMENT,
        Exceptions.INTERNAL_ERROR);
    // With no constructor run, it accepts no trace, cause or suppressed exception, and so can be
    // shared.
    Handle error =
        thread.handle(Allocation.instance(thread, thread.jdkClass(Exceptions.OUT_OF_MEMORY)));
    error.putString("detailMessage", "Java heap space");
    thread.isolate().registry().setGlobal(Global.OUT_OF_MEMORY_ERROR, error.ref());
    thread
        .isolate()
        .registry()
        .setGlobal(
            Global.STACK_OVERFLOW_ERROR,
            Allocation.instance(thread, thread.jdkClass(Exceptions.STACK_OVERFLOW)));
  }

  private static void initialize(GuestThread thread, String... classNames) {
    for (String name : classNames) Initialization.ensure(thread, thread.jdkClass(name));
  }

  /** Spells out a throwable and its causes without running guest code, which may not work yet. */
  private static String describe(GuestThread thread, Handle first) {
    StringBuilder text = new StringBuilder();
    Set<Integer> seen = new HashSet<>();
    for (Handle throwable = first;
        !throwable.isNull() && seen.add(throwable.ref());
        throwable = throwable.getObject("cause")) {
      String message = throwable.getString("detailMessage");
      text.append(text.isEmpty() ? "" : "Caused by: ")
          .append(throwable.type())
          .append(message == null ? "" : ": " + message)
          .append('\n');
      Handle backtrace = throwable.getObject("backtrace");
      if (backtrace.isNull()) continue;
      for (Position frame : Backtrace.read(thread, backtrace)) {
        VmMethod method = frame.method();
        CodeAttribute code = method.info().code();
        String place =
            code == null
                ? "Native Method"
                : method.holder().file().attributes().sourceFile() + ":" + code.lineAt(frame.bci());
        text.append("\tat ")
            .append(method.holder())
            .append('.')
            .append(method.name())
            .append('(')
            .append(place)
            .append(")\n");
      }
    }
    return text.toString();
  }
}
