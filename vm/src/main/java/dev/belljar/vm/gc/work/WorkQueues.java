package dev.belljar.vm.gc.work;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The packets of a gang's workers. A worker takes its own newest packet, or else steals another's
 * oldest. The work is done when no packet is left and no worker is busy, since only a busy worker
 * makes packets.
 */
public final class WorkQueues {
  private final Gang gang;
  private final List<Deque<Packet>> deques = new ArrayList<>();
  private final AtomicInteger packets = new AtomicInteger();
  private final AtomicInteger busy = new AtomicInteger();
  private final AtomicInteger idle = new AtomicInteger();

  public WorkQueues(Gang gang) {
    this.gang = gang;
    for (int i = 0; i < gang.size(); i++) deques.add(new ConcurrentLinkedDeque<>());
  }

  /** Runs the gang. Each worker counts as busy, except while it waits in {@link #take}. */
  public void run(IntConsumer work) {
    // Worker zero counts from the start, or a quick helper would find that all is done.
    busy.set(1);
    gang.run(
        worker -> {
          if (worker != 0) busy.incrementAndGet();
          work.accept(worker);
          busy.decrementAndGet();
        });
  }

  public boolean isEmpty() {
    return packets.get() == 0;
  }

  boolean isStarving() {
    return idle.get() > 0 && isEmpty();
  }

  void add(int worker, Packet packet) {
    deques.get(worker).addLast(packet);
    packets.incrementAndGet();
  }

  /** Waits for a packet. Returns null if none will come. */
  @Nullable Packet take(int worker) {
    while (true) {
      for (int i = 0; i < deques.size(); i++) {
        Deque<Packet> deque = deques.get((worker + i) % deques.size());
        Packet packet = i == 0 ? deque.pollLast() : deque.pollFirst();
        if (packet == null) continue;
        packets.decrementAndGet();
        return packet;
      }
      if (!gang.isParallel() || !awaitPacket()) return null;
    }
  }

  private boolean awaitPacket() {
    idle.incrementAndGet();
    busy.decrementAndGet();
    for (int tries = 0; isEmpty() && busy.get() > 0; tries++) {
      gang.checkWorkers();
      Gang.idle(tries);
    }
    boolean found = !isEmpty();
    // One that is about to leave must not look busy to the others for long, and does not.
    busy.incrementAndGet();
    idle.decrementAndGet();
    return found;
  }
}
