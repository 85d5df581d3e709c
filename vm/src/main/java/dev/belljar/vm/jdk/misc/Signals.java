package dev.belljar.vm.jdk.misc;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.registry.Global;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.runtime.Mirrors;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;

/** An isolate's own signals. Handling or raising one never touches the host process. */
@NativesOf(Signals.SIGNAL)
public final class Signals {
  static final String SIGNAL = "jdk/internal/misc/Signal";

  /** The names of the signals, by their numbers on Linux. */
  private static final List<String> NAMES =
      List.of(
          "", "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV",
          "USR2", "PIPE", "ALRM", "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU",
          "URG", "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH", "IO", "PWR", "SYS");

  /** The signals that HotSpot keeps for itself, or that nobody may handle. */
  private static final Set<String> RESERVED = Set.of("QUIT", "ILL", "FPE", "KILL", "SEGV", "STOP");

  // The dispositions that the JDK passes to handle0.
  private static final long DEFAULT = 0;
  private static final long GUEST_HANDLER = 2;

  private static final String DISPATCHER = "Signal Dispatcher";
  private static final int KILLED_BY_SIGNAL = 128;
  private static final int FULLY_BOOTED = 4;

  private final AtomicLongArray dispositions = new AtomicLongArray(NAMES.size());

  /** Starts as a boot leaves it, so that an isolate from a snapshot needs no record of it. */
  private Signals() {
    for (String name : List.of("HUP", "INT", "TERM"))
      dispositions.set(NAMES.indexOf(name), GUEST_HANDLER);
  }

  /**
   * Sends a signal, named as in {@code INT} or {@code TERM}, and returns at once. Unless the guest
   * has said otherwise, it then runs its shutdown hooks and exits with 128 plus the signal's
   * number.
   */
  public static void deliver(Isolate isolate, String name) {
    int number = findSignal0(name);
    if (number < 0) throw new IllegalArgumentException("There is no signal named " + name);
    for (IsolateListener each : isolate.listeners()) each.signalled(name);
    long disposition = of(isolate).dispositions.get(number);
    if (disposition != DEFAULT && disposition != GUEST_HANDLER) return;
    boolean canHandle =
        disposition != DEFAULT
            && (isolate.debugger() == null || !isolate.debugger().holdsUpStart());
    GuestThread dispatcher =
        canHandle ? isolate.threads().create(isolate.options().stackSize()) : null;
    if (dispatcher == null
        || !isolate.threads().start(dispatcher, thread -> dispatchAttached(thread, number)))
      terminate(isolate, number);
  }

  private static void dispatchAttached(GuestThread thread, int number) {
    try {
      if (!Initialization.isDone(thread, thread.jdkClass(SIGNAL))
          || Mirrors.getStatic(thread, "jdk/internal/misc/VM", "initLevel") < FULLY_BOOTED) {
        terminate(thread.isolate(), number);
        return;
      }
      ThreadLife.attach(thread, DISPATCHER, Global.SYSTEM_THREAD_GROUP);
      // The handler's thread takes after this one, and must not keep the program alive.
      thread.handle(thread.threadObject).getObject("holder").put("daemon", true);
      dispatch(thread, number);
      ThreadLife.detach(thread);
    } catch (GuestException outOfMemoryOrThreads) {
      terminate(thread.isolate(), number);
    }
  }

  private static void dispatch(GuestThread thread, int number) {
    Calls.jdkStatic(thread, SIGNAL, "dispatch", "(I)V", number);
  }

  private static void terminate(Isolate isolate, int number) {
    isolate.end(new Ending.Exited(KILLED_BY_SIGNAL + number));
  }

  private static Signals of(Isolate isolate) {
    return isolate.attachment(Signals.class, Signals::new);
  }

  @Native
  static int findSignal0(String name) {
    return name.isEmpty() ? -1 : NAMES.indexOf(name);
  }

  /** Returns the former disposition, or -1 to refuse. */
  @Native
  static long handle0(GuestThread thread, int number, long disposition) {
    if (number <= 0 || number >= NAMES.size() || RESERVED.contains(NAMES.get(number))) return -1;
    return of(thread.isolate()).dispositions.getAndSet(number, disposition);
  }

  /** The JDK has checked that the guest handles the signal. */
  @Native
  static void raise0(GuestThread thread, int number) {
    ThreadLife.startService(thread, DISPATCHER, dispatcher -> dispatch(dispatcher, number));
  }
}
