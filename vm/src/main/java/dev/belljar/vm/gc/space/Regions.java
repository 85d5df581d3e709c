package dev.belljar.vm.gc.space;

import dev.belljar.vm.gc.RegionKind;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Raw;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * G1's heap, and which of its regions are free. Old regions are taken from the bottom and all
 * others from the top, so that one comparison tells that most references are of no interest to a
 * young collection, and the same pages are used again and again.
 */
public final class Regions {
  private final Metadata heap;
  private final int shift;
  private final int first;

  /** By address. A region is made when it is first used. */
  private final @Nullable HeapRegion[] all;

  private final BitSet free = new BitSet();
  private final BitSet taken = new BitSet();
  private final int[] counts = new int[RegionKind.values().length];
  private boolean marksNewRegions;

  public Regions(Metadata heap, long regionSize) {
    this.heap = heap;
    shift = Long.numberOfTrailingZeros(regionSize);
    all = new HeapRegion[indexOf(heap.geometry.heapEnd())];
    first = indexOf(heap.frozenEnd() - 1) + 1;
    free.set(first, all.length);
    counts[RegionKind.FREE.ordinal()] = all.length - first;
  }

  public int shift() {
    return shift;
  }

  public long size() {
    return 1L << shift;
  }

  /** Every address of the heap has a smaller index. */
  public int indexLimit() {
    return all.length + 1;
  }

  public int indexOf(long address) {
    return (int) (address >>> shift);
  }

  public long startOf(int index) {
    return (long) index << shift;
  }

  public int count(RegionKind kind) {
    return counts[kind.ordinal()];
  }

  public HeapRegion get(int index) {
    HeapRegion region = all[index];
    if (region != null) return region;
    Space space = new Space(heap.memory, startOf(index), startOf(index + 1));
    return all[index] = new HeapRegion(index, space);
  }

  /** In the order of their addresses. */
  public synchronized List<HeapRegion> inUse() {
    List<HeapRegion> used = new ArrayList<>();
    for (int i = taken.nextSetBit(0); i >= 0; i = taken.nextSetBit(i + 1)) used.add(get(i));
    return used;
  }

  /** The end of the last object of a region, which for a humongous one lies in another. */
  public long topOf(HeapRegion region) {
    return get(region.index + Math.max(0, region.run - 1)).space.top();
  }

  /**
   * While this is on, all that comes to lie in a new region counts as marked. A marker then needs
   * no test for young or new objects.
   */
  public synchronized void markNewRegions(boolean on) {
    marksNewRegions = on;
  }

  /** Null if none is free. */
  public synchronized @Nullable HeapRegion take(RegionKind kind) {
    int index = kind == RegionKind.OLD ? free.nextSetBit(0) : free.length() - 1;
    return index < 0 ? null : take(index, kind);
  }

  private HeapRegion take(int index, RegionKind kind) {
    HeapRegion region = get(index);
    free.clear(index);
    taken.set(index);
    setKind(region, kind);
    if (!region.isYoung()) heap.cards.clean(startOf(index), startOf(index + 1));
    // Of a humongous object, only the first word is ever asked about.
    long marked = kind == RegionKind.HUMONGOUS ? Memory.CARD_SIZE : size();
    if (marksNewRegions) heap.live.markAll(region.start(), region.start() + marked);
    return region;
  }

  public synchronized void setKind(HeapRegion region, RegionKind kind) {
    counts[region.kind.ordinal()]--;
    counts[kind.ordinal()]++;
    region.kind = kind;
  }

  /** The address of zeroed bytes in regions of their own, or zero if too few in a row are free. */
  public synchronized long allocateHumongous(long size) {
    int run = indexOf(size - 1) + 1;
    for (int last = free.length() - 1; last >= 0; ) {
      int before = free.previousClearBit(last);
      if (last - before >= run) {
        HeapRegion head = takeRun(last - run + 1, run);
        for (int i = 0; i < run; i++)
          get(head.index + i).space.allocate(Math.min(size(), size - startOf(i)));
        return head.start();
      }
      last = free.previousSetBit(before);
    }
    return 0;
  }

  private HeapRegion takeRun(int index, int run) {
    for (int i = 0; i < run; i++) take(index + i, RegionKind.HUMONGOUS);
    get(index).run = run;
    return get(index);
  }

  /** Frees a region, and the rest of a humongous object that starts in it. */
  public synchronized void free(HeapRegion region) {
    int end = region.index + Math.max(1, region.run);
    if (!region.isYoung()) heap.starts.clear(region.start(), region.space.top());
    // The marker may yet be told of an object that lay here.
    if (marksNewRegions && region.run > 0)
      heap.live.markAll(region.start(), region.start() + Memory.CARD_SIZE);
    for (int i = region.index; i < end; i++) reset(get(i));
  }

  private void reset(HeapRegion region) {
    setKind(region, RegionKind.FREE);
    region.run = 0;
    region.isHeldByOld = false;
    region.space.reset(region.start(), startOf(region.index + 1));
    taken.clear(region.index);
    free.set(region.index);
  }

  /** Gives back the pages of the free regions, but for so many bytes at the bottom and the top. */
  public void releaseSpare(long bottomBytes, long topBytes) {
    int end = all.length - indexOf(topBytes);
    for (int i = first + indexOf(bottomBytes); i < end; i++) if (all[i] != null) releaseIfFree(i);
  }

  private synchronized void releaseIfFree(int index) {
    if (free.get(index)) get(index).space.releaseFrom(0);
  }

  public synchronized List<RegionKind> map() {
    List<RegionKind> map = new ArrayList<>();
    for (int i = first; i < all.length; i++) map.add(free.get(i) ? RegionKind.FREE : get(i).kind);
    return map;
  }

  /** Fills one region of a kind after another, for any number of workers. */
  public final class Filler implements Destination {
    private final RegionKind kind;
    private final Consumer<HeapRegion> onTaken;
    private @Nullable HeapRegion current;
    private long allowance;

    /**
     * @param allowance the most bytes that it hands out
     */
    public Filler(RegionKind kind, long allowance, Consumer<HeapRegion> onTaken) {
      this.kind = kind;
      this.allowance = allowance;
      this.onTaken = onTaken;
    }

    @Override
    public synchronized boolean fill(Buffer buffer, long least, long wanted) {
      // Only a forged object is as large.
      if (least > Math.min(allowance, size())) return false;
      long most = Math.min(wanted, allowance);
      while (current == null || !current.space.fill(buffer, least, most)) {
        HeapRegion next = take(kind);
        if (next == null) return false;
        onTaken.accept(current = next);
      }
      allowance -= buffer.end - buffer.top;
      return true;
    }

    @Override
    public void retire(Buffer buffer) {
      if (buffer.end != 0) get(indexOf(buffer.end - 1)).space.retire(buffer);
    }

    /** The address of zeroed bytes, or zero. */
    public long allocate(long size) {
      Buffer place = new Buffer();
      if (!fill(place, size, size)) return 0;
      Raw.zero(heap.memory.base() + place.top, size);
      return place.top;
    }

    /** Leaves the rest of the current region empty. */
    public synchronized void leaveRegion() {
      current = null;
    }
  }

  /** Chooses the places of a full collection, in which no object may straddle two regions. */
  public final class Repacking {
    private final BitSet wasHumongous = new BitSet();
    private @Nullable HeapRegion open;
    private int next = first;

    /** Frees all regions. They are taken again as objects are placed. */
    public Repacking() {
      for (HeapRegion region : inUse()) {
        wasHumongous.set(region.index, region.kind == RegionKind.HUMONGOUS);
        reset(region);
      }
    }

    /** As {@code Compaction.Placement}. */
    public long place(long source, long bytes) {
      if (wasHumongous.get(indexOf(source))) return placeHumongous(source, bytes);
      if (open == null || bytes > open.space.end() - open.space.top())
        open = take(claim(source, 1), RegionKind.OLD);
      open.space.setTop(open.space.top() + bytes);
      return open.space.top() - bytes;
    }

    private long placeHumongous(long source, long bytes) {
      int run = indexOf(bytes - 1) + 1;
      HeapRegion head = takeRun(claim(source, run), run);
      head.isHeldByOld = true;
      for (int i = head.index; i < next; i++)
        get(i).space.setTop(Math.min(startOf(i + 1), head.start() + bytes));
      return head.start();
    }

    private int claim(long source, int run) {
      if (next > indexOf(source)) throw ObjectModel.corrupt(source, "overlaps other objects");
      next += run;
      return next - run;
    }
  }
}
