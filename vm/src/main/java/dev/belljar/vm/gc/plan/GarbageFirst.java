package dev.belljar.vm.gc.plan;

import static dev.belljar.vm.gc.Geometry.MEBIBYTE;
import static dev.belljar.vm.gc.plan.Candidates.CARD_COST;

import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.HeapUsage;
import dev.belljar.vm.gc.HeapUsage.Pool;
import dev.belljar.vm.gc.Pause;
import dev.belljar.vm.gc.Pause.Cause;
import dev.belljar.vm.gc.Pause.Failure;
import dev.belljar.vm.gc.RegionKind;
import dev.belljar.vm.gc.Roots;
import dev.belljar.vm.gc.plan.Candidates.Candidate;
import dev.belljar.vm.gc.plan.RegionEvacuation.Choice;
import dev.belljar.vm.gc.space.HeapRegion;
import dev.belljar.vm.gc.space.ObjectModel;
import dev.belljar.vm.gc.space.Regions;
import dev.belljar.vm.gc.space.Space;
import dev.belljar.vm.gc.space.Span;
import dev.belljar.vm.gc.trace.Compaction;
import dev.belljar.vm.gc.trace.Evacuation;
import dev.belljar.vm.gc.work.Gang;
import dev.belljar.vm.gc.work.IntStack;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * G1: a heap of regions, of which each pause empties the young ones and as many old ones as its
 * goal allows. A {@link SnapshotCycle} finds out which old ones are worth it.
 *
 * <p>Invariant: what the regions hold and what eden may hold never add up to more than the maximum
 * heap size. There are regions for a third more, to copy into and to make up for their unused ends.
 */
final class GarbageFirst extends Plan {
  private static final long SMALLEST_REGION = 64 << 10;
  private static final long LARGEST_DEFAULT_REGION = 32 * MEBIBYTE;

  /** While candidates wait, the young generation gets this share of a pause. */
  private static final double YOUNG_SHARE_OF_MIXED = 0.3;

  /**
   * The first pause that fills remembered sets, and the first that empties old regions, plan for
   * this share of the goal. The last pauses say little about their cost, and the host may have to
   * compile the collector again for them.
   */
  private static final double SHARE_OF_FIRST = 0.3;

  /** A pause costs as much as copying so many bytes, whatever else it does. */
  private static final long PAUSE_COST = 256 << 10;

  final CyclePolicy cyclePolicy;
  Regions regions;
  Candidates candidates;
  Regions.Filler promotion;

  private final Gang gang = parallelGang();
  private final EdenSize edenSize;
  private final Ageing ageing = new Ageing(options);
  private final int survivorRatio = options.survivorRatio() != 0 ? options.survivorRatio() : 8;

  /** What a pause takes for each byte that it copies. */
  private final Estimate nanosPerCost = new Estimate();

  /** Null unless the cycle has yet to complete the remembered sets. */
  private @Nullable SnapshotCycle snapshot;

  private volatile @Nullable Space edenRegion;
  private long edenCapacity;

  // The bytes in eden's other regions, in survivors, and in all the rest.
  private long fullEdenBytes;
  private long survivorBytes;
  private long oldBytes;

  private long humongousSincePause;
  private long lastPromoted;
  private boolean lastWasMixed;

  GarbageFirst(Parts parts) {
    super(parts);
    long young = Geometry.youngSize(options, max());
    edenSize =
        new EdenSize(
            options,
            Geometry.fixesYoungSize(options)
                ? Math.min(young, max()) / (survivorRatio + 1) * survivorRatio
                : max() * 3 / 10);
    regions = new Regions(heap, chooseRegionSize());
    candidates = new Candidates(heap, regions);
    promotion = newPromotion();
    countBytes();
    cyclePolicy = new CyclePolicy(options, oldBytes);
    openEden(0);
  }

  /** A small heap gets regions smaller than HotSpot's, so that nearly all of it can be filled. */
  private long chooseRegionSize() {
    long wanted = options.regionSize();
    if (wanted != 0) return Long.highestOneBit(Math.clamp(wanted, SMALLEST_REGION, max() / 8));
    wanted = Math.clamp(max() / 4096, Math.min(MEBIBYTE, max() / 128), LARGEST_DEFAULT_REGION);
    return Long.highestOneBit(Math.max(wanted, SMALLEST_REGION));
  }

  private Regions.Filler newPromotion() {
    return regions.new Filler(RegionKind.OLD, Long.MAX_VALUE, _ -> {});
  }

  /** For after regions have been filled or freed. */
  void countBytes() {
    long old = heap.frozenEnd() - Geometry.HEAP_START;
    long survived = 0;
    for (HeapRegion region : regions.inUse()) {
      if (region.kind() == RegionKind.SURVIVOR) survived += region.space.used();
      else if (region.kind() != RegionKind.EDEN) old += region.space.used();
    }
    oldBytes = old;
    survivorBytes = survived;
  }

  long oldUsed() {
    return oldBytes;
  }

  private long edenUsed() {
    Space current = edenRegion;
    return fullEdenBytes + (current == null ? 0 : current.used());
  }

  @Override
  long room() {
    long unfilled =
        (regions.count(RegionKind.FREE) + regions.count(RegionKind.EDEN)) * regions.size();
    return Math.min(max() - oldBytes - survivorBytes, unfilled);
  }

  @Override
  void openEden(long reserved) {
    long wanted = isMixing() ? edenSize.within(YOUNG_SHARE_OF_MIXED) : edenSize.get();
    edenCapacity = Math.clamp(room() - reserved, 0, Math.max(wanted, regions.size()));
  }

  @Override
  long allocateYoung(long size) {
    Space current = edenRegion;
    long address = current == null ? 0 : current.allocate(size);
    return address != 0 ? address : allocateInNextRegion(size);
  }

  private synchronized long allocateInNextRegion(long size) {
    Space current = edenRegion;
    long address = current == null ? 0 : current.allocate(size);
    if (address != 0) return address;
    // Other threads may still fill the region up, so all of it counts.
    long full = fullEdenBytes + (current == null ? 0 : current.capacity());
    HeapRegion next = size > edenCapacity - full ? null : regions.take(RegionKind.EDEN);
    if (next == null) return 0;
    next.space.setEnd(next.start() + Math.min(regions.size(), edenCapacity - full));
    address = next.space.allocate(size);
    fullEdenBytes = full;
    edenRegion = next.space;
    return address;
  }

  @Override
  boolean isLarge(long size) {
    return size > regions.size() / 2;
  }

  @Override
  long allocateOld(long size) {
    if (size > room() - edenCapacity) return 0;
    long address = isLarge(size) ? regions.allocateHumongous(size) : promotion.allocate(size);
    if (address == 0) return 0;
    oldBytes += size;
    humongousSincePause += size;
    cyclePolicy.oldSpaceGrew(oldBytes, oldCapacity());
    return address;
  }

  /** Most humongous objects die young, so they bring about a young collection as others do. */
  @Override
  boolean isOldDue(long size) {
    return humongousSincePause > edenSize.get() || (isCycleDue(size) && humongousSincePause > 0);
  }

  private boolean isCycleDue(long size) {
    return !cycle.isRunning() && candidates.isEmpty() && oldBytes + size > threshold();
  }

  private long oldCapacity() {
    return max() - Math.min(edenSize.get(), max() / 4);
  }

  private long threshold() {
    return cyclePolicy.threshold(oldCapacity(), max(), edenSize.get());
  }

  @Override
  boolean isBehind() {
    return cyclePolicy.isBehind();
  }

  private boolean isMixing() {
    return snapshot == null && !candidates.isEmpty();
  }

  @Override
  boolean collectYoung(Roots roots, long size) {
    if (isLarge(size)) edenSize.accommodate(size);
    Cause cause = isLarge(size) ? Cause.G1_HUMONGOUS : Cause.G1_EVACUATION;
    evacuate(roots, cause, isCycleDue(isLarge(size) ? size : 0));
    // Old regions that are all but empty are a smaller price than a full collection.
    while (isMixing() && !hasRoomFor(size)) evacuate(roots, cause, false);
    return true;
  }

  @Override
  boolean beginCycle(Roots roots, Cause cause) {
    candidates.clear();
    ageing.promoteAll();
    evacuate(roots, cause, true);
    return true;
  }

  private void evacuate(Roots roots, Cause cause, boolean startsCycle) {
    Start start = startPause(roots);
    long eden = edenUsed();
    long young = eden + survivorBytes;
    List<Candidate> old = isMixing() ? chooseOldRegions(eden) : List.of();
    long survivorCapacity = survivorCapacity();
    RegionEvacuation evacuation =
        new RegionEvacuation(
            this,
            new Choice(regions, old, candidates, each -> snapshot == null || holdsPrimitives(each)),
            ageing.threshold(),
            survivorCapacity);
    IntStack cards = evacuation.takeCards(old.isEmpty() ? 0 : candidates.takenUrgency());
    Evacuation.Result result = evacuation.run(roots, cards);
    evacuation.freeRegions(result.failed(), this::poisonIfStressed);
    if (!old.isEmpty() && candidates.isEmpty()) candidates.clear();

    emptyEden();
    learn(start, eden, old, result);
    // What moves from one old region to another does not make old space grow.
    lastPromoted = Math.min(result.promoted(), young);
    lastWasMixed = !old.isEmpty();
    ageing.update(result, survivorCapacity);
    cyclePolicy.oldSpaceGrew(oldBytes, oldCapacity());
    if (startsCycle) snapshot = new SnapshotCycle(this, roots);
    openEden(0);
    Pause.Kind kind =
        startsCycle
            ? Pause.Kind.CONCURRENT_START
            : old.isEmpty() ? Pause.Kind.YOUNG : Pause.Kind.MIXED;
    Failure failure = result.failed() ? Failure.EVACUATION : null;
    finishPause(roots, start, kind, cause, failure, ageing.describe(result));
    if (startsCycle) {
      cycle.open("Concurrent Mark Cycle");
      cyclePolicy.cycleStarted(oldBytes);
      cycle.start(Objects.requireNonNull(snapshot).steps());
    }
  }

  private long survivorCapacity() {
    return Geometry.pageAligned(Math.max(edenCapacity / survivorRatio, regions.size()));
  }

  private List<Candidate> chooseOldRegions(long eden) {
    long goal = edenSize.goalNanos();
    double nanos =
        Math.max((double) goal - edenSize.predictNanos(eden), goal * YOUNG_SHARE_OF_MIXED);
    if (!lastWasMixed) nanos *= SHARE_OF_FIRST;
    long room = regions.count(RegionKind.FREE) * regions.size() - eden - survivorBytes;
    // A goal that is out of reach must not let old space fill, which ends in a full collection.
    long leastGarbage = oldBytes > threshold() ? 2 * lastPromoted : 0;
    return candidates.take(nanos / nanosPerCost.high(), leastGarbage, room * 3 / 4);
  }

  /** Divides the time of a pause between the generations, by what each has cost. */
  private void learn(Start start, long eden, List<Candidate> old, Evacuation.Result result) {
    long cost = result.promoted() + result.survived() + CARD_COST * result.cards();
    double perCost = (double) start.elapsed() / (cost + PAUSE_COST);
    nanosPerCost.add(perCost);
    // What old regions cost is known only roughly, so young collections alone size eden.
    if (old.isEmpty()) edenSize.afterPause(start.elapsed(), eden, result);
  }

  private void emptyEden() {
    edenRegion = null;
    fullEdenBytes = 0;
    humongousSincePause = 0;
    countBytes();
  }

  /** Such an object can be freed even while a cycle runs, since the cycle never scans it. */
  boolean holdsPrimitives(HeapRegion humongous) {
    long map = heap.objects.map(heap.objects.classId(humongous.start()));
    return ObjectModel.form(map) == ObjectModel.PRIMITIVE_ARRAY;
  }

  /** Keeps the next collection small, since it may be the first that has candidates to remember. */
  void expectCandidates(Roots roots) {
    long modest = Math.max(edenSize.within(SHARE_OF_FIRST), regions.size());
    if (edenUsed() > modest) evacuate(roots, Cause.G1_EVACUATION, false);
    edenCapacity = Math.min(edenCapacity, Math.max(modest, fullEdenBytes + regions.size()));
  }

  /** The remembered sets of the candidates are complete. */
  void beginMixedCollections(long liveBytes) {
    snapshot = null;
    cyclePolicy.cycleFinished(liveBytes);
    releaseSparePages();
  }

  private void releaseSparePages() {
    if (!isStressed()) regions.releaseSpare(threshold(), 2 * edenSize.get());
  }

  @Override
  @Nullable Failure abandonCycle(Roots roots, Cause cause) {
    if (snapshot != null) snapshot.closeLog(roots);
    snapshot = null;
    regions.markNewRegions(false);
    return null;
  }

  @Override
  Cause causeOfLastResort() {
    return Cause.G1_COMPACTION;
  }

  @Override
  List<Span> spans() {
    List<Span> spans = new ArrayList<>();
    for (HeapRegion region : regions.inUse()) {
      if (region.kind() != RegionKind.HUMONGOUS || region.startsHumongous())
        spans.add(new Span(region.start(), regions.topOf(region), region.isYoung()));
    }
    return spans;
  }

  @Override
  Gang fullGang() {
    return gang;
  }

  @Override
  void compact(Roots roots, Cause cause, Start start) {
    List<Span> spans = spans();
    candidates.clear();
    Compaction.run(heap, gang, roots, spans, regions.new Repacking()::place);
    promotion.leaveRegion();
    emptyEden();
    if (cause == Cause.REQUESTED) edenSize.shrink(oldBytes);
    cyclePolicy.afterFull(oldBytes);
    openEden(0);
    releaseSparePages();
  }

  @Override
  void restart() {
    candidates.clear();
    regions = new Regions(heap, regions.size());
    candidates = new Candidates(heap, regions);
    promotion = newPromotion();
    emptyEden();
    cyclePolicy.afterFull(oldBytes);
    openEden(0);
  }

  @Override
  boolean mayStayClean(long slot, long target) {
    HeapRegion region = regions.get(regions.indexOf(target));
    if (region.isYoung() || (region.startsHumongous() && !region.isHeldByOld)) return false;
    return !isMixing()
        || region.index == regions.indexOf(slot)
        || candidates.sets.urgencyAt(slot) >= candidates.urgencyOf(region.index);
  }

  @Override
  public HeapUsage usage() {
    long eden = Math.min(edenUsed(), edenCapacity);
    long survivorSpace =
        Math.max(survivorBytes, Math.min(survivorCapacity(), max() - edenCapacity - oldBytes));
    long oldSpace = Math.max(oldBytes, Math.min(threshold(), max() - edenCapacity - survivorSpace));
    return new HeapUsage(
        new Pool(eden, edenCapacity, HeapUsage.UNDEFINED),
        new Pool(survivorBytes, survivorSpace, HeapUsage.UNDEFINED),
        new Pool(oldBytes, oldSpace, max()),
        new HeapUsage.RegionCounts(
            regions.count(RegionKind.EDEN),
            regions.count(RegionKind.SURVIVOR),
            regions.count(RegionKind.OLD) + regions.count(RegionKind.CANDIDATE),
            regions.count(RegionKind.HUMONGOUS)));
  }

  @Override
  Gang youngGang() {
    return gang;
  }

  @Override
  public long regionSize() {
    return regions.size();
  }

  @Override
  public List<RegionKind> regionMap() {
    return regions.map();
  }
}
