package dev.belljar.vm.gc.plan;

import dev.belljar.vm.gc.RegionKind;
import dev.belljar.vm.gc.space.CardTable;
import dev.belljar.vm.gc.space.HeapRegion;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.Regions;
import dev.belljar.vm.gc.space.RememberedSets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The old regions that are worth emptying after a marking, in the order in which mixed collections
 * take them: those with the least that is live come first.
 */
final class Candidates {
  /** What scanning a card costs, in bytes that could be copied instead. */
  static final long CARD_COST = 256;

  /** A fuller region is left alone. This and the next are HotSpot's defaults. */
  private static final int MOST_LIVE_PERCENT = 85;

  /** So much garbage, the dearest to collect, is left in old space. */
  private static final int WASTE_PERCENT = 5;

  private static final int LEAST_POPULAR = 1 << 16;

  /** A region, and what emptying it takes. */
  static final class Candidate {
    final HeapRegion region;
    final long liveBytes;

    /** About how many cards point into it. */
    private long cards;

    private int lastCard;

    Candidate(HeapRegion region, long liveBytes) {
      this.region = region;
      this.liveBytes = liveBytes;
    }

    long garbage() {
      return region.space.used() - liveBytes;
    }

    long cost() {
      return liveBytes + CARD_COST * cards;
    }
  }

  final RememberedSets sets;
  private final Regions regions;

  /** By urgency less one, so the next is last. Null where one has been dropped. */
  private final List<@Nullable Candidate> queue = new ArrayList<>();

  /** By region; zero for one that is no candidate. Made when first needed. */
  private int[] urgencies = {};

  Candidates(Metadata heap, Regions regions) {
    this.regions = regions;
    sets = new RememberedSets(heap);
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  int urgencyOf(int region) {
    return isEmpty() ? 0 : urgencies[region];
  }

  /** From now on, collections and {@link #remember} keep the remembered sets of those chosen. */
  void choose(List<Candidate> marked, long oldBytes) {
    urgencies = new int[regions.indexLimit()];
    marked.sort(Comparator.comparingLong(each -> -each.liveBytes));
    long tolerated = oldBytes / 100 * WASTE_PERCENT;
    for (Candidate each : marked) {
      if (!isWorthEmptying(each)) continue;
      if ((tolerated -= each.garbage()) >= 0) continue;
      queue.add(each);
      urgencies[each.region.index] = queue.size();
      regions.setKind(each.region, RegionKind.CANDIDATE);
    }
  }

  boolean isWorthEmptying(Candidate marked) {
    return marked.liveBytes * 100 <= regions.size() * MOST_LIVE_PERCENT;
  }

  /** Files a slot that was there when the candidates were chosen. */
  void remember(long slot, long target) {
    int index = regions.indexOf(target);
    int urgency = urgencies[index];
    if (urgency == 0 || index == regions.indexOf(slot)) return;
    sets.add(slot, urgency);
    Candidate candidate = Objects.requireNonNull(queue.get(urgency - 1));
    if (candidate.lastCard == CardTable.index(slot)) return;
    candidate.lastCard = CardTable.index(slot);
    // No pause could afford a region that half the heap points into.
    if (++candidate.cards > Math.max(LEAST_POPULAR, regions.size() / 4)) drop(urgency);
  }

  private void drop(int urgency) {
    Candidate dropped = queue.set(urgency - 1, null);
    if (dropped == null) return;
    urgencies[dropped.region.index] = 0;
    regions.setKind(dropped.region, RegionKind.OLD);
  }

  /**
   * Takes the next candidates: as many as the budget pays for, and at least one.
   *
   * @param leastGarbage what they should free, even if the budget does not pay for that
   * @param room the most live bytes that they may have
   */
  List<Candidate> take(double budget, long leastGarbage, long room) {
    List<Candidate> taken = new ArrayList<>();
    double cost = 0;
    long live = 0;
    long garbage = 0;
    while (!queue.isEmpty()) {
      Candidate next = queue.getLast();
      if (next != null) {
        cost += next.cost();
        live += next.liveBytes;
        boolean isEnough = cost > budget && garbage >= leastGarbage;
        if (!taken.isEmpty() && (isEnough || live > room)) break;
        garbage += next.garbage();
        taken.add(next);
      }
      drop(queue.size());
      queue.removeLast();
    }
    return taken;
  }

  /** The sets of all that have been taken are at least this urgent. */
  int takenUrgency() {
    return queue.size() + 1;
  }

  void clear() {
    for (; !queue.isEmpty(); queue.removeLast()) drop(queue.size());
    sets.clear();
  }
}
