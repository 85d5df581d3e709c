package dev.belljar.vm.gc.plan;

import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.RegionKind;
import dev.belljar.vm.gc.plan.Candidates.Candidate;
import dev.belljar.vm.gc.space.CardTable;
import dev.belljar.vm.gc.space.Destination;
import dev.belljar.vm.gc.space.HeapRegion;
import dev.belljar.vm.gc.space.Metadata;
import dev.belljar.vm.gc.space.Regions;
import dev.belljar.vm.gc.space.RememberedSets;
import dev.belljar.vm.gc.space.Space;
import dev.belljar.vm.gc.trace.Evacuation;
import dev.belljar.vm.gc.work.IntStack;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One young or mixed collection of G1's: it empties a set of regions. */
final class RegionEvacuation extends Evacuation {
  // What a region is to this collection. A positive role is the urgency of a candidate.
  private static final int IGNORED = 0;
  private static final int SURVIVOR = -1;
  private static final int UNPROVEN_HUMONGOUS = -2;
  private static final int COLLECTED_OLD = -3;
  private static final int COLLECTED_YOUNG = -4;

  /** The regions, sorted by what happens to them. */
  static final class Choice {
    private final int[] roles;
    private final List<HeapRegion> collected = new ArrayList<>();
    private final List<HeapRegion> scanned = new ArrayList<>();
    private final List<HeapRegion> unproven = new ArrayList<>();
    private long low = Long.MAX_VALUE;
    private long high;

    /**
     * @param mayFree tells the humongous objects that may be freed if nothing reaches them
     */
    Choice(Regions regions, List<Candidate> old, Candidates later, Predicate<HeapRegion> mayFree) {
      roles = new int[regions.indexLimit()];
      for (Candidate each : old) roles[each.region.index] = COLLECTED_OLD;
      for (HeapRegion region : regions.inUse()) {
        int role = roles[region.index];
        if (region.isYoung()) role = COLLECTED_YOUNG;
        else if (region.startsHumongous() && !region.isHeldByOld) role = UNPROVEN_HUMONGOUS;
        else if (role == IGNORED) role = later.urgencyOf(region.index);

        roles[region.index] = role;
        (role <= COLLECTED_OLD ? collected : scanned).add(region);
        if (role == UNPROVEN_HUMONGOUS && mayFree.test(region)) unproven.add(region);
        if (role == IGNORED) continue;
        low = Math.min(low, region.start());
        high = regions.startOf(region.index + 1);
      }
    }
  }

  private final Metadata heap;
  private final Regions regions;
  private final Choice choice;
  private final int[] roles;
  private final int shift;
  private final int tenuringThreshold;
  private final boolean[] reached;
  private final RememberedSets sets;
  private final Destination survivors;
  private final Destination old;

  RegionEvacuation(GarbageFirst plan, Choice choice, int tenuringThreshold, long survivorCapacity) {
    super(plan.heap, plan.youngGang(), choice.low, choice.high);
    this.tenuringThreshold = tenuringThreshold;
    this.choice = choice;
    heap = plan.heap;
    regions = plan.regions;
    roles = choice.roles;
    shift = regions.shift();
    reached = new boolean[roles.length];
    sets = plan.candidates.sets;
    survivors =
        regions
        .new Filler(RegionKind.SURVIVOR, survivorCapacity, each -> roles[each.index] = SURVIVOR);
    old = plan.promotion;
  }

  /**
   * The cards that may point into the collected regions.
   *
   * @param urgency the least of the remembered sets to add to the dirty cards, or zero for none
   */
  IntStack takeCards(int urgency) {
    if (urgency > 0) {
      sets.moveToCards(Layout.CLASS_SLOTS, heap.classSlotsEnd(), urgency);
      sets.moveToCards(Geometry.HEAP_START, heap.frozenEnd(), urgency);
    }
    IntStack cards = heap.takeDirtyRootCards();
    for (HeapRegion region : choice.scanned) {
      if (urgency > 0) sets.moveToCards(region.start(), region.space.top(), urgency);
      heap.cards.takeDirty(region.start(), region.space.top(), CardTable.CLEAN, cards);
    }
    // From here on, a bit in a collected region stands for an object that could not be moved.
    for (HeapRegion region : choice.collected)
      if (!region.isYoung()) heap.starts.clear(region.start(), region.space.top());
    return cards;
  }

  private int roleAt(long address) {
    return roles[(int) (address >>> shift)];
  }

  @Override
  protected boolean isCollected(long object) {
    return roleAt(object) <= COLLECTED_OLD;
  }

  @Override
  protected int tenuringThreshold(long object) {
    // Zero for an old region. At a branch, the host would drop its code in the first mixed pause.
    return tenuringThreshold * (COLLECTED_OLD - roleAt(object));
  }

  @Override
  protected void remember(long slot, long target) {
    int role = roleAt(target);
    if (role == IGNORED) return;
    if (role > 0) sets.add(slot, role);
    else if (role == SURVIVOR) heap.cards.set(slot, Memory.DIRTY);
    else if (role == UNPROVEN_HUMONGOUS) reachHumongous(slot, target);
  }

  private void reachHumongous(long slot, long target) {
    rememberRoot(target);
    if (roleAt(slot) != SURVIVOR) regions.get(regions.indexOf(target)).isHeldByOld = true;
  }

  @Override
  protected void rememberRoot(long target) {
    reached[regions.indexOf(target)] = true;
  }

  @Override
  protected Destination survivorSpace() {
    return survivors;
  }

  @Override
  protected Destination oldSpace() {
    return old;
  }

  /** Frees what has been emptied. A region in which objects had to stay is old from now on. */
  void freeRegions(boolean failed, Consumer<Space> beforeFreeing) {
    for (HeapRegion region : choice.collected) {
      if (failed && restore(region.start(), regions.startOf(region.index + 1))) {
        regions.setKind(region, RegionKind.OLD);
      } else {
        beforeFreeing.accept(region.space);
        regions.free(region);
      }
    }
    for (HeapRegion region : choice.unproven) if (!reached[region.index]) regions.free(region);
  }
}
