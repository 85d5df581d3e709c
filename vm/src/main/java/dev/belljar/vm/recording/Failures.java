package dev.belljar.vm.recording;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.Region;
import dev.belljar.vm.explain.ThreadSketch;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.StackCursor;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What went wrong in a run: the errors that ended threads, a launch that failed, and signals. The
 * JDK words these itself, so what it printed for them is kept. No other output is.
 */
public final class Failures {
  private static final int MAX_UNCAUGHT = 32;
  private static final int MAX_PRINTED = 256 << 10;
  private static final int MAX_SIGNALS = 8;
  private static final int LAUNCH_FAILURE = 1;

  private static final Set<String> EXITING =
      Set.of("java/lang/Shutdown", "java/lang/Runtime", "java/lang/System");
  private static final Set<String> LAUNCHERS =
      Set.of("sun/launcher/LauncherHelper", "com/sun/tools/javac/launcher/SourceLauncher");

  /** The start of what was written to the standard streams during some time. */
  public static final class Printed {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private boolean isCut;

    private synchronized void add(ByteBuffer more) {
      byte[] kept = new byte[Math.min(more.remaining(), MAX_PRINTED - bytes.size())];
      more.get(more.position(), kept);
      bytes.writeBytes(kept);
      isCut |= kept.length < more.remaining();
    }

    public synchronized String text(Charset charset) {
      return bytes.toString(charset) + (isCut ? "..." : "");
    }
  }

  /**
   * @param printed by the thread's handler
   */
  public record Uncaught(long nanos, String thread, Thrown error, Printed printed) {}

  public record Signal(long nanos, String name) {}

  private final List<Uncaught> uncaught = new ArrayList<>();
  private final List<Signal> signals = new ArrayList<>();
  private final Map<Thread, Printed> handlers = new ConcurrentHashMap<>();
  private final Printed fromStart = new Printed();
  private long uncaughtCount;
  private volatile boolean launchFailed;

  Failures() {}

  /** The last place goes to the latest error, which is often the one that ended the run. */
  synchronized Region addUncaught(long nanos, GuestThread thread, Thrown error) {
    if (uncaughtCount++ >= MAX_UNCAUGHT) uncaught.removeLast();
    Printed printed = new Printed();
    uncaught.add(new Uncaught(nanos, ThreadSketch.nameOf(thread), error, printed));
    Thread handler = Thread.currentThread();
    handlers.put(handler, printed);
    return () -> handlers.remove(handler);
  }

  void addPrinted(ByteBuffer bytes) {
    handlers.getOrDefault(Thread.currentThread(), fromStart).add(bytes);
  }

  synchronized void addSignal(long nanos, String name) {
    if (signals.size() < MAX_SIGNALS) signals.add(new Signal(nanos, name));
  }

  /** A launch has failed if the JDK's launcher exits, or the VM does with no code on the stack. */
  void noteEnding(Ending how, GuestThread current) {
    if (!(how instanceof Ending.Exited(int status)) || status != LAUNCH_FAILURE) return;
    StackCursor cursor = new StackCursor(current);
    Position caller = cursor.next();
    while (caller != null && EXITING.contains(caller.method().holder().name()))
      caller = cursor.next();
    launchFailed = caller == null || LAUNCHERS.contains(caller.method().holder().name());
  }

  /** What the boot, the launcher or the compiler said, or null unless the program never started. */
  public @Nullable Printed launchError() {
    return launchFailed ? fromStart : null;
  }

  public synchronized List<Uncaught> uncaught() {
    return List.copyOf(uncaught);
  }

  /** Counts all uncaught errors, also those past the bound. */
  public synchronized long uncaughtCount() {
    return uncaughtCount;
  }

  public synchronized List<Signal> signals() {
    return List.copyOf(signals);
  }
}
