package dev.belljar.vm.recording;

import dev.belljar.vm.gc.ConcurrentPhase;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.gc.RegionKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What CMS and G1 do between pauses: the phases of their cycles, and how G1's regions change. */
public final class CycleHistory {
  private static final int MAX_CYCLES = 500;
  private static final int MAX_MAPS = 64;

  /** No heap has more regions unless their size is given. */
  private static final int MAX_CELLS = 12_000;

  /**
   * The regions at one time, in the order of their addresses.
   *
   * @param regionsPerCell a cell shows the first of so many
   */
  public record RegionMap(long nanos, int regionsPerCell, List<RegionKind> cells) {}

  private final Thinned<List<ConcurrentPhase>> cycles = new Thinned<>(MAX_CYCLES);
  private final Thinned<RegionMap> maps = new Thinned<>(MAX_MAPS);
  private List<ConcurrentPhase> current = new ArrayList<>();

  CycleHistory() {}

  synchronized void add(ConcurrentPhase phase) {
    boolean hasBegun = phase.state() == ConcurrentPhase.State.BEGUN;
    if (phase.isWholeCycle() && hasBegun) {
      current = new ArrayList<>();
      cycles.offer(() -> current);
    } else if (!phase.isWholeCycle() && !hasBegun) {
      current.add(phase);
    }
  }

  synchronized void mapRegions(long nanos, Heap heap) {
    if (heap.regionSize() != 0) maps.offer(() -> mapOf(nanos, heap.regionMap()));
  }

  private static RegionMap mapOf(long nanos, List<RegionKind> regions) {
    int step = Math.max(1, Math.ceilDiv(regions.size(), MAX_CELLS));
    IntStream cells = IntStream.range(0, Math.ceilDiv(regions.size(), step));
    return new RegionMap(nanos, step, cells.mapToObj(i -> regions.get(i * step)).toList());
  }

  public synchronized long cycleCount() {
    return cycles.offered();
  }

  /** The phases that have ended, of all cycles or of evenly spaced ones. */
  public synchronized List<ConcurrentPhase> phases() {
    return cycles.kept().stream().flatMap(List::stream).toList();
  }

  /** Oldest first. */
  public synchronized List<RegionMap> maps() {
    return maps.kept();
  }
}
