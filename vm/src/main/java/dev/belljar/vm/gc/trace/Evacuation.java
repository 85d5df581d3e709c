package dev.belljar.vm.gc.trace;

import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.space.Destination;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.Span;
import dev.belljar.vm.gc.work.Gang;
import dev.belljar.vm.gc.work.IntStack;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Status;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One copying collection. A plan says which objects are collected, where their copies go, and which
 * slots the next collection will need to find.
 */
public abstract class Evacuation {
  /** A worker claims so many cards at a time. */
  private static final int CARDS_PER_CLAIM = 32;

  final Metadata heap;
  final long low;
  final long high;
  private final Team<Evacuator> team;

  /**
   * What was copied.
   *
   * @param bytesByAge what stays young
   * @param cards how many were scanned
   * @param roots how many references from outside the block were visited
   * @param failed whether some objects stay where they are, for lack of room
   */
  @SuppressWarnings("ArrayRecordComponent") // Results are never compared.
  public record Result(long[] bytesByAge, long promoted, int cards, long roots, boolean failed) {
    public long survived() {
      long total = 0;
      for (long bytes : bytesByAge) total += bytes;
      return total;
    }
  }

  /** References to what lies outside the range from low to high are of no interest at all. */
  protected Evacuation(Metadata heap, Gang gang, long low, long high) {
    this.heap = heap;
    this.low = low;
    this.high = high;
    team = new Team<>(gang, this::recruit);
  }

  private Evacuator recruit(int worker) {
    return new Evacuator(this, team, worker);
  }

  /** For an object within the range. */
  protected abstract boolean isCollected(long object);

  /** The age from which an object that is collected goes to old space. */
  protected abstract int tenuringThreshold(long object);

  /** The slot points at an object that has been copied, or at one in range that stays. */
  protected abstract void remember(long slot, long target);

  /** As {@link #remember}, for a reference from outside the block. */
  protected void rememberRoot(long target) {}

  /** Each worker asks once. */
  protected abstract Destination survivorSpace();

  protected abstract Destination oldSpace();

  /**
   * Copies what can be reached from the roots and from the cards.
   *
   * @param cards cleaned already, since workers mark cards while others scan them
   */
  public final Result run(Roots roots, IntStack cards) {
    Evacuator leader = team.leader();
    AtomicInteger claimed = new AtomicInteger();
    team.run(
        worker -> {
          if (worker == leader) {
            roots.updateClassOwners(leader);
            leader.visitRoots(roots);
          }
          for (int first; (first = claimed.getAndAdd(CARDS_PER_CLAIM)) < cards.size(); ) {
            worker.visitCards(cards, first, Math.min(first + CARDS_PER_CLAIM, cards.size()));
          }
        });
    References.settle(team, team::drain);
    roots.updateWeak(
        reference -> leader.isAlive(Layout.address(reference)) ? leader.applyAsInt(reference) : 0);

    long[] bytesByAge = new long[Status.MAX_AGE + 1];
    long promoted = 0;
    boolean failed = false;
    for (Evacuator worker : team.members()) {
      worker.finish();
      for (int age = 0; age < bytesByAge.length; age++) bytesByAge[age] += worker.bytesByAge[age];
      promoted += worker.promoted;
      failed |= worker.stayed > 0;
    }
    return new Result(bytesByAge, promoted, cards.size(), leader.roots, failed);
  }

  /**
   * After a failure, makes ordinary old objects of those in a collected range that stayed. Returns
   * whether there were any.
   */
  public final boolean restore(long start, long end) {
    if (!heap.starts.find(start, end, _ -> true)) return false;
    heap.forEachObject(
        new Span(start, end, false),
        object -> heap.memory.putInt(object + Layout.CLASS_ID, heap.objects.classId(object)));
    return true;
  }
}
