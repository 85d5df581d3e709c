package dev.belljar.vm.recording;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.explain.Words;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.HostRoots;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Where objects are made, and which of them stay. Each thread marks bytes of what it allocates at
 * random, as a Poisson process, and the objects that hold a marked byte are the samples. So no
 * pattern of sizes or loops can favour a site. Samples are followed through weak roots.
 */
public final class AllocationProfile {
  private static final int MAX_SITES = 10_000;
  private static final int MAX_FOLLOWED = 8192;
  private static final int MAX_FRAMES = 64;
  private static final long SHORTEST_INTERVAL = 4 << 10;
  private static final long LONGEST_INTERVAL = 512 << 10;

  /** The mean interval between marks is this share of all that has been allocated so far. */
  private static final int INTERVAL_SHARE = 1000;

  /**
   * @param place the frame that allocates
   * @param caller the newest frame outside {@code java.base}, if that is another
   */
  public record Site(String type, String place, String caller) {
    static final Site OTHERS = new Site("(other sites)", "", "");
  }

  /** Estimates, in bytes. What is kept has survived a collection, and none has freed it since. */
  public record Share(Site site, long allocated, long kept) {}

  private record Followed(HostRoots.Root object, Site site, long bytes, long collectionsBefore) {}

  /**
   * A thread's next marked byte, by its count of allocated bytes, and the interval it was drawn
   * with.
   */
  private record Mark(GuestThread thread, long position, long interval) {}

  /** The marks by the ids of their threads, which are used again. */
  private final Map<Integer, Mark> marks = new ConcurrentHashMap<>();

  private final Map<Site, long[]> allocated = new HashMap<>();
  private List<Followed> followed = new ArrayList<>();
  private long total;
  private volatile long interval = SHORTEST_INTERVAL;

  /** A sample of fewer bytes is followed only by chance, and then counts for this many. */
  private long followInterval = 1;

  AllocationProfile() {}

  void add(GuestThread thread, @Ref int object, long size) {
    long end = thread.allocatedBytes();
    Mark mark = marks.get(thread.id());
    if (mark == null || mark.thread != thread) mark = markAfter(thread, end - size);
    if (mark.position < end) {
      // A sample counts for its size divided by its chance of holding a mark.
      double chance = -Math.expm1(-(double) size / mark.interval);
      add(thread, object, siteOf(thread, object), Math.round(size / chance));
      mark = markAfter(thread, end);
    }
    thread.limitBuffer(mark.position - end);
  }

  private Mark markAfter(GuestThread thread, long position) {
    long mean = interval;
    Mark mark =
        new Mark(
            thread, position + (long) (mean * ThreadLocalRandom.current().nextExponential()), mean);
    marks.put(thread.id(), mark);
    return mark;
  }

  /** Returns zero or at least the interval, and on average the bytes that were given. */
  private static long thinned(long bytes, long interval) {
    if (bytes >= interval) return bytes;
    return ThreadLocalRandom.current().nextLong(interval) < bytes ? interval : 0;
  }

  private synchronized void add(GuestThread thread, @Ref int object, Site site, long bytes) {
    if (allocated.size() >= MAX_SITES && !allocated.containsKey(site)) site = Site.OTHERS;
    allocated.computeIfAbsent(site, _ -> new long[1])[0] += bytes;
    total += bytes;
    interval = Math.clamp(total / INTERVAL_SHARE, SHORTEST_INTERVAL, LONGEST_INTERVAL);

    Isolate isolate = thread.isolate();
    long weight = thinned(bytes, followInterval);
    if (weight == 0) return;
    followed.add(
        new Followed(
            isolate.registry().weakRoots().add(object),
            site,
            weight,
            isolate.heap().history().count()));
    if (followed.size() == MAX_FOLLOWED) makeRoom();
  }

  private void makeRoom() {
    followed.removeIf(each -> each.object.get() == 0);
    while (followed.size() > MAX_FOLLOWED * 3 / 4) {
      followInterval *= 2;
      List<Followed> fewer = new ArrayList<>();
      for (Followed each : followed) {
        long weight = thinned(each.bytes, followInterval);
        if (weight > 0)
          fewer.add(new Followed(each.object, each.site, weight, each.collectionsBefore));
        else each.object.clear();
      }
      followed = fewer;
    }
  }

  private static Site siteOf(GuestThread thread, @Ref int object) {
    StackCursor cursor = new StackCursor(thread);
    Position place = null;
    Position caller = null;
    for (int depth = 0; caller == null && depth < MAX_FRAMES; depth++) {
      Position frame = cursor.next();
      if (frame == null) break;
      if (frame.method().isHidden()) continue;
      if (place == null) place = frame;
      if (!Words.isBase(frame.method().holder())) caller = frame;
    }
    return new Site(
        Names.of(thread.classOf(object)), Names.of(place), caller == place ? "" : Names.of(caller));
  }

  /** Most allocated first. */
  public synchronized List<Share> shares(Heap heap) {
    long collections = heap.history().count();
    Map<Site, Long> kept = new HashMap<>();
    for (Followed each : followed)
      if (each.object.get() != 0 && each.collectionsBefore < collections)
        kept.merge(each.site, each.bytes, Long::sum);
    // By chance the estimates may add up to more than the heap holds.
    double scale =
        Math.min(1, heap.used() / (1.0 + kept.values().stream().mapToLong(Long::longValue).sum()));
    return allocated.entrySet().stream()
        .map(
            site ->
                new Share(
                    site.getKey(),
                    site.getValue()[0],
                    Math.round(scale * kept.getOrDefault(site.getKey(), 0L))))
        .sorted(Comparator.comparingLong(share -> -share.allocated))
        .toList();
  }
}
