package dev.belljar.vm.gc;

import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Pages;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The allocator behind {@code Unsafe.allocateMemory} and mapped files. Its books are on the host
 * side, out of the guest's reach, and their size is bounded by charging each allocation to the
 * limit.
 */
public final class RawMemory {
  private static final long ALIGNMENT = 16;

  /** About what the books hold on the host for one allocation and the gap after it. */
  private static final long OVERHEAD = 256;

  /** An allocation this large gives its pages back when it is freed. */
  private static final long WORTH_RELEASING = 1 << 20;

  /** The pages of a file, within a range that is a page longer so that they can be aligned. */
  private record Mapping(long start, long length) {}

  private final Memory memory;
  private final long largeStart;
  private final TreeMap<Long, Mapping> mappings = new TreeMap<>();
  private final long limit;
  private final Map<Long, Long> sizes = new HashMap<>();

  /** Part of every snapshot, and used first. */
  private final Arena small = new Arena(Layout.FIRST_FREE, Geometry.HEAP_START);

  private final Arena large;
  private long used;

  public RawMemory(Memory memory, Geometry geometry, HeapImage image) {
    long[] frozenAllocations = image.rawAllocations;
    this.memory = memory;
    limit = geometry.maxRaw();
    largeStart = geometry.heapEnd();
    large = new Arena(largeStart, memory.size());
    for (int i = 0; i < frozenAllocations.length; i += 2) {
      small.takeAt(frozenAllocations[i], frozenAllocations[i + 1]);
      sizes.put(frozenAllocations[i], frozenAllocations[i + 1]);
      used += frozenAllocations[i + 1];
    }
  }

  /** See {@link HeapImage#rawAllocations}. The large arena's place depends on the heap's size. */
  public synchronized long[] allocationsToFreeze() {
    if (!mappings.isEmpty()) throw new IllegalStateException("it has a file mapped");
    long[] pairs = new long[2 * sizes.size()];
    int next = 0;
    for (Map.Entry<Long, Long> allocation : new TreeMap<>(sizes).entrySet()) {
      if (allocation.getKey() >= Geometry.HEAP_START) {
        throw new IllegalStateException(
            "a snapshot has room for "
                + (Geometry.HEAP_START - Layout.FIRST_FREE)
                + " bytes of direct memory, which the "
                + used
                + " in use do not fit into");
      }
      pairs[next++] = allocation.getKey();
      pairs[next++] = allocation.getValue();
    }
    return pairs;
  }

  /** Returns the address of bytes with any content, or zero if there are not that many left. */
  public synchronized long allocate(long size) {
    if (size < 0 || size > limit - used - OVERHEAD * (sizes.size() + 1L)) return 0;
    long rounded = Math.max((size + ALIGNMENT - 1) & -ALIGNMENT, ALIGNMENT);
    long address = small.take(rounded);
    if (address == 0) address = large.take(rounded);
    if (address != 0) {
      sizes.put(address, rounded);
      used += rounded;
    }
    return address;
  }

  /** As C's {@code realloc}: on failure it returns zero and leaves the old bytes allocated. */
  public synchronized long reallocate(long address, long size) {
    if (address == 0) return allocate(size);
    long oldSize = sizeOf(address);
    if (size <= oldSize && size > oldSize / 2) return address;
    long moved = allocate(size);
    if (moved != 0) {
      memory.copy(address, moved, Math.min(oldSize, size));
      free(address);
    }
    return moved;
  }

  public synchronized void free(long address) {
    if (address == 0) return;
    long size = sizeOf(address);
    sizes.remove(address);
    used -= size;
    (address < Geometry.HEAP_START ? small : large).give(address, size);
    if (size >= WORTH_RELEASING && address >= largeStart) memory.release(address, address + size);
  }

  /**
   * Whether a range lies where no collection looks, so that the system may fill it while one runs.
   */
  public boolean holds(long address, long length) {
    return address >= largeStart
        || (address >= Layout.FIRST_FREE && length <= Geometry.HEAP_START - address);
  }

  /**
   * Maps part of a file, which takes addresses but is not charged. Returns its address, or zero if
   * there is no room.
   *
   * @param fd the system's descriptor
   */
  public synchronized long mapFile(int fd, long position, long length, boolean shared)
      throws PosixException {
    if (length <= 0 || length > memory.size()) return 0;
    long pages = Pages.roundUp(length);
    long start = large.take(pages + Pages.SIZE);
    if (start == 0) return 0;
    long address = Pages.roundUp(start);
    try {
      Pages.mapFile(memory.base() + address, pages, fd, position, shared);
    } catch (PosixException e) {
      large.give(start, pages + Pages.SIZE);
      throw e;
    }
    mappings.put(address, new Mapping(start, pages));
    return address;
  }

  public synchronized void unmapFile(long address) throws PosixException {
    Mapping mapping = mappings.get(address);
    if (mapping == null) throw new PosixException(Errno.EINVAL);
    Pages.unmapFile(memory.base() + address, mapping.length);
    mappings.remove(address);
    large.give(mapping.start, mapping.length + Pages.SIZE);
  }

  public synchronized int mappingCount() {
    return mappings.size();
  }

  /** The pointer to a range that must lie within one mapped file. */
  public synchronized long pointerToMapped(long address, long length) throws PosixException {
    Map.Entry<Long, Mapping> before = mappings.floorEntry(address);
    if (before == null
        || length < 0
        || length > before.getKey() + before.getValue().length - address)
      throw new PosixException(Errno.ENOMEM);
    return memory.base() + address;
  }

  public synchronized long used() {
    return used;
  }

  private long sizeOf(long address) {
    Long size = sizes.get(address);
    if (size == null)
      throw new CorruptGuestError("no raw memory is allocated at address " + address);
    return size;
  }

  private record Gap(long start, long size) implements Comparable<Gap> {
    @Override
    public int compareTo(Gap other) {
      return size != other.size ? Long.compare(size, other.size) : Long.compare(start, other.start);
    }
  }

  /** Best fit among the gaps, which merge with their neighbours; else the untouched end. */
  private static final class Arena {
    private final TreeMap<Long, Gap> gapsByStart = new TreeMap<>();
    private final TreeSet<Gap> gapsBySize = new TreeSet<>();
    private final long end;
    private long top;

    Arena(long start, long end) {
      this.top = start;
      this.end = end;
    }

    long take(long size) {
      Gap gap = gapsBySize.ceiling(new Gap(0, size));
      if (gap == null) {
        if (size > end - top) return 0;
        top += size;
        return top - size;
      }
      remove(gap);
      if (gap.size > size) add(new Gap(gap.start + size, gap.size - size));
      return gap.start;
    }

    /** For an address that lies past all that has been taken. */
    void takeAt(long address, long size) {
      if (address > top) add(new Gap(top, address - top));
      top = address + size;
    }

    void give(long address, long size) {
      long start = address;
      long limit = address + size;
      Map.Entry<Long, Gap> before = gapsByStart.lowerEntry(address);
      if (before != null && before.getKey() + before.getValue().size == address) {
        start = before.getKey();
        remove(before.getValue());
      }
      Gap after = gapsByStart.get(limit);
      if (after != null) {
        limit += after.size;
        remove(after);
      }
      if (limit == top) top = start;
      else add(new Gap(start, limit - start));
    }

    private void add(Gap gap) {
      gapsByStart.put(gap.start, gap);
      gapsBySize.add(gap);
    }

    private void remove(Gap gap) {
      gapsByStart.remove(gap.start);
      gapsBySize.remove(gap);
    }
  }
}
