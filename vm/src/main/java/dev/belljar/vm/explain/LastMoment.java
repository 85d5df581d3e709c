package dev.belljar.vm.explain;

import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Where an isolate's threads were when it was killed. A kill waits for nobody, so it only notes who
 * waits for whom. Each thread adds its own stack when it finds out, just before it unwinds.
 */
public final class LastMoment {
  private static final int MAX_FRAMES = 24;
  private static final long PATIENCE_NANOS = 1_000_000_000;
  private static final long PAUSE_NANOS = 100_000;

  private final Map<GuestThread, Hindrance> hindrances = new ConcurrentHashMap<>();
  private final Map<Integer, ThreadSketch> sketches = new ConcurrentHashMap<>();

  /** Takes the notes, for any isolate. */
  public static final class Listener implements IsolateListener {
    @Override
    public void ending(Isolate isolate, Ending how, @Nullable GuestThread current) {
      if (how.isKill() && !isolate.hasEnded()) noteHindrances(isolate);
    }

    @Override
    public void unwinding(GuestThread thread) {
      noteStack(thread);
    }
  }

  private LastMoment() {}

  private static LastMoment of(Isolate isolate) {
    return isolate.attachment(LastMoment.class, LastMoment::new);
  }

  /**
   * Must run before any thread is woken, since those that unwind let go of what others wait for.
   */
  private static void noteHindrances(Isolate isolate) {
    for (GuestThread thread : isolate.threads().all())
      of(isolate).hindrances.putIfAbsent(thread, Hindrance.of(thread));
  }

  private static void noteStack(GuestThread current) {
    LastMoment moment = of(current.isolate());
    Hindrance hindrance = moment.hindrances.get(current);
    try {
      if (hindrance != null)
        moment.sketches.put(current.id(), ThreadSketch.of(current, hindrance, MAX_FRAMES));
    } catch (CorruptGuestError | RuntimeException damaged) {
      // The guest has spoilt its own Thread. The kill goes ahead without this stack.
    } finally {
      moment.hindrances.remove(current);
    }
  }

  /**
   * The threads of an isolate that was killed, by id. Waits briefly for those still to find out.
   */
  public static List<ThreadSketch> threadsOf(Isolate isolate) {
    LastMoment moment = of(isolate);
    long start = System.nanoTime();
    while (moment.hindrances.keySet().stream().anyMatch(LastMoment::willFindOut)
        && System.nanoTime() - start < PATIENCE_NANOS) LockSupport.parkNanos(PAUSE_NANOS);
    moment.hindrances.clear();
    return moment.sketches.values().stream()
        .sorted(Comparator.comparingInt(ThreadSketch::id))
        .toList();
  }

  private static boolean willFindOut(GuestThread thread) {
    return thread.isolate().threads().find(thread.id()) == thread
        && thread.hostThread() != null
        && thread.callbacks == 0;
  }
}
