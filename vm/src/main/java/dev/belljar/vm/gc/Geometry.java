package dev.belljar.vm.gc;

/**
 * Divides a block's addresses among the spaces. These are reservations: a space touches only as
 * much of its own as its plan's sizing lets it.
 *
 * <pre>
 * | frozen | old ... | survivor | eden | survivor |
 * </pre>
 *
 * <p>Old space has room for the whole heap, so a full collection can always empty the young
 * generation. G1 makes regions of all these addresses, so what is past the maximum heap size is its
 * reserve to copy into.
 */
public record Geometry(long maxHeap, long maxEden, long maxSurvivor, long maxRaw, long blockSize) {
  public static final long MEBIBYTE = 1 << 20;
  public static final long PAGE = 4096;

  /** The small raw arena lies between the class slots and this address. */
  public static final long HEAP_START = 16 * MEBIBYTE;

  private static final long SMALLEST_HEAP = 2 * MEBIBYTE;

  /** References count 8-byte words in 32 bits, which spans this many bytes. */
  static final long LARGEST_BLOCK = 32L << 30;

  private static final long LARGEST_DEFAULT_YOUNG = 768 * MEBIBYTE;

  /** For the JDK's own use of raw memory, which does not count as direct buffers. */
  private static final long RAW_ALLOWANCE = 8 * MEBIBYTE;

  /** The least room for mapped files. They also get all that rounding up the block leaves over. */
  private static final long MAPPING_ALLOWANCE = 256 * MEBIBYTE;

  public static Geometry of(HeapOptions options) {
    long wanted = options.maxHeap() != 0 ? options.maxHeap() : defaultMaxHeap(options);
    long heap = pageAligned(Math.clamp(wanted, SMALLEST_HEAP, HeapOptions.LARGEST_HEAP));
    long spare = LARGEST_BLOCK - HEAP_START - heap;
    long wantedYoung = options.collector() == Collector.G1 ? heap / 3 : youngSize(options, heap);
    long young = Math.clamp(wantedYoung, 64 * PAGE, Math.min(heap, spare / 2));
    int survivorRatio =
        options.survivorRatio() != 0 ? options.survivorRatio() : fixesYoungSize(options) ? 8 : 4;
    long survivor = pageAligned(young / (survivorRatio + 2L));
    long eden = pageAligned(young - 2 * survivor);

    // A guest can touch its whole block, so by default a large heap does not double that for the
    // sake of direct buffers.
    long direct = Math.min(options.maxDirectMemory(), spare);
    long reserved = direct != 0 ? direct : Math.max(heap / 4, Math.min(heap, 256 * MEBIBYTE));
    long needed = HEAP_START + heap + young + reserved + RAW_ALLOWANCE + MAPPING_ALLOWANCE;
    long block = Math.min(Long.highestOneBit(needed - 1) * 2, LARGEST_BLOCK);
    return new Geometry(heap, eden, survivor, (direct != 0 ? direct : heap) + RAW_ALLOWANCE, block);
  }

  public static boolean fixesYoungSize(HeapOptions options) {
    return options.youngSize() != 0 || options.newRatio() != 0;
  }

  /** The most that eden and both survivor spaces are asked to take. */
  public static long youngSize(HeapOptions options, long heap) {
    if (options.youngSize() != 0) return options.youngSize();
    if (options.newRatio() != 0) return heap / (options.newRatio() + 1L);
    return Math.min(heap / 3, LARGEST_DEFAULT_YOUNG);
  }

  /** A quarter of physical memory, which is how the host chose its own unless it was told. */
  private static long defaultMaxHeap(HeapOptions options) {
    long hostHeap = Math.min(Runtime.getRuntime().maxMemory(), HeapOptions.LARGEST_HEAP);
    return Math.max(hostHeap, Math.max(options.initialHeap(), options.youngSize()));
  }

  public static long pageAligned(long size) {
    return size & -PAGE;
  }

  public long youngStart() {
    return HEAP_START + maxHeap;
  }

  public long edenStart() {
    return youngStart() + maxSurvivor;
  }

  public long edenEnd() {
    return edenStart() + maxEden;
  }

  public long heapEnd() {
    return edenEnd() + maxSurvivor;
  }
}
