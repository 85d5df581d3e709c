package dev.belljar.vm.recording;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.explain.ThreadSketch;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Where threads spend their time. At each tick a thread comes to owe the time since the last. It
 * pays with its stack at its next safepoint, or when its wait ends, which is still where it waited.
 */
public final class TimeProfile {
  private static final int MAX_FRAMES = 512;

  /** Of more waiting threads, a random share is sampled at each tick, and counts for more. */
  private static final int WAITERS_PER_TICK = 16;

  private static final class Debt {
    long running;
    long waiting;
  }

  private final CallTree running = new CallTree();
  private final CallTree waiting = new CallTree();
  private final Map<GuestThread, Debt> debts = new WeakHashMap<>();
  private final Map<VmMethod, String> names = new WeakHashMap<>();
  private long samples;

  TimeProfile() {}

  synchronized void tick(List<GuestThread> threads, long nanos) {
    int stride = Math.ceilDiv(threads.size(), WAITERS_PER_TICK);
    for (GuestThread thread : threads) {
      boolean runs = thread.isRunning();
      if (!runs && (thread.isService() || ThreadLocalRandom.current().nextInt(stride) != 0))
        continue;
      Debt debt = debts.computeIfAbsent(thread, _ -> new Debt());
      if (runs) debt.running += nanos;
      else debt.waiting += nanos * stride;
      thread.requestSample();
    }
  }

  void sample(GuestThread thread) {
    List<VmMethod> stack = new ArrayList<>();
    StackCursor cursor = new StackCursor(thread);
    Position frame = cursor.next();
    for (int depth = 0; frame != null && depth < MAX_FRAMES; depth++, frame = cursor.next()) {
      VmMethod method = frame.method();
      if (!method.isHidden() && (stack.isEmpty() || stack.getLast() != method)) stack.add(method);
    }
    pay(thread, stack.reversed(), frame != null);
  }

  private synchronized void pay(GuestThread thread, List<VmMethod> stack, boolean isCut) {
    Debt debt = debts.remove(thread);
    if (debt == null || stack.isEmpty()) return;
    List<String> path = new ArrayList<>(stack.size() + 2);
    String name = ThreadSketch.nameOf(thread);
    path.add(name.isEmpty() ? "(unnamed threads)" : "thread \"" + poolOf(name) + "\"");
    if (isCut) path.add("(older frames)");
    for (VmMethod method : stack) path.add(names.computeIfAbsent(method, Names::of));
    if (debt.running > 0) running.add(path, debt.running);
    if (debt.waiting > 0) waiting.add(path, debt.waiting);
    samples++;
  }

  /** Threads that differ only by a number at the end count as one. */
  private static String poolOf(String name) {
    int end = name.length();
    while (end > 0 && Character.isDigit(name.charAt(end - 1))) end--;
    return end == name.length() ? name : name.substring(0, end) + "*";
  }

  synchronized void addPause(Pause pause) {
    running.add(
        List.of(
            "(collector)",
            pause.full()
                ? "(full collections)"
                : pause.kind().isMinor() ? "(young collections)" : "(marking pauses)"),
        pause.durationNanos());
  }

  /** Below the root are the threads, and the collector. */
  public CallTree running() {
    return running;
  }

  /** The stacks of threads that waited for locks, sleep, input or output. */
  public CallTree waiting() {
    return waiting;
  }

  public synchronized long samples() {
    return samples;
  }
}
