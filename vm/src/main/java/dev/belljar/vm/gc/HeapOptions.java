package dev.belljar.vm.gc;

/**
 * The size and tuning of one isolate's heap. Sizes are bytes. Zero leaves a value to the collector,
 * except in {@code maxTenuringThreshold} and {@code initiatingOccupancy}, where it means "at once".
 *
 * @param collector which one the heap has
 * @param maxHeap {@code -Xmx}
 * @param initialHeap {@code -Xms}
 * @param youngSize {@code -Xmn}: eden and both survivor spaces
 * @param newRatio {@code -XX:NewRatio}: old space divided by the young generation
 * @param survivorRatio {@code -XX:SurvivorRatio}: eden divided by one survivor space
 * @param maxTenuringThreshold {@code -XX:MaxTenuringThreshold}: the greatest age in young space
 * @param pretenureSizeThreshold {@code -XX:PretenureSizeThreshold}: larger objects start out old
 * @param maxDirectMemory {@code -XX:MaxDirectMemorySize}
 * @param softMillisPerMebibyte {@code -XX:SoftRefLRUPolicyMSPerMB}: for how long an unused soft
 *     reference is kept, for each free mebibyte of the heap
 * @param parallelThreads {@code -XX:ParallelGCThreads}: how many work in a pause
 * @param concurrentThreads {@code -XX:ConcGCThreads}: how many mark while the guest runs
 * @param timeRatio {@code -XX:GCTimeRatio}: the heap grows until the guest runs for this many times
 *     as long as it is paused
 * @param maxPauseMillis {@code -XX:MaxGCPauseMillis}: a goal, and no promise
 * @param initiatingOccupancy {@code -XX:CMSInitiatingOccupancyFraction} and {@code
 *     -XX:InitiatingHeapOccupancyPercent}: the percentage at which a cycle starts, or {@link
 *     #ADAPTIVE}
 * @param regionSize {@code -XX:G1HeapRegionSize}
 * @param collectEvery for tests: collect at every n-th allocation; zero is off
 * @param verifyAfterCollection for tests: check the whole heap after each collection
 */
public record HeapOptions(
    Collector collector,
    long maxHeap,
    long initialHeap,
    long youngSize,
    int newRatio,
    int survivorRatio,
    int maxTenuringThreshold,
    long pretenureSizeThreshold,
    long maxDirectMemory,
    int softMillisPerMebibyte,
    int parallelThreads,
    int concurrentThreads,
    int timeRatio,
    int maxPauseMillis,
    int initiatingOccupancy,
    long regionSize,
    int collectEvery,
    boolean verifyAfterCollection) {

  /** The greatest age that an object header can hold. */
  public static final int OLDEST_AGE = 15;

  /** Starts each cycle as late as the last one suggests is safe. */
  public static final int ADAPTIVE = -1;

  /** The percentage before any cycle has shown how much room one needs. It is HotSpot's for G1. */
  public static final int FIRST_OCCUPANCY = 45;

  /** Leaves room for the other spaces among the 32 GiB that a reference can name. */
  public static final long LARGEST_HEAP = 30L << 30;

  /** Leaves every choice to the collector. */
  public static HeapOptions defaults() {
    return builder().build();
  }

  public int timeRatioOrDefault() {
    if (timeRatio != 0) return timeRatio;
    return collector == Collector.PARALLEL ? 99 : collector == Collector.G1 ? 12 : 31;
  }

  /** Zero if there is no goal. */
  public int maxPauseMillisOrDefault() {
    return maxPauseMillis == 0 && collector.isConcurrent() ? 200 : maxPauseMillis;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Names the values that differ from the defaults. */
  public static final class Builder {
    private Collector collector = Collector.SERIAL;
    private long maxHeap;
    private long initialHeap;
    private long youngSize;
    private int newRatio;
    private int survivorRatio;
    private int maxTenuringThreshold = OLDEST_AGE;
    private long pretenureSizeThreshold;
    private long maxDirectMemory;
    private int softMillisPerMebibyte = 1000;
    private int parallelThreads;
    private int timeRatio;
    private int maxPauseMillis;
    private int concurrentThreads;
    private int initiatingOccupancy = ADAPTIVE;
    private long regionSize;
    private int collectEvery;
    private boolean verifyAfterCollection;

    private Builder() {}

    public Builder collector(Collector chosen) {
      collector = chosen;
      return this;
    }

    public Builder maxHeap(long bytes) {
      maxHeap = bytes;
      return this;
    }

    public Builder initialHeap(long bytes) {
      initialHeap = bytes;
      return this;
    }

    public Builder youngSize(long bytes) {
      youngSize = bytes;
      return this;
    }

    public Builder newRatio(int ratio) {
      newRatio = ratio;
      return this;
    }

    public Builder survivorRatio(int ratio) {
      survivorRatio = ratio;
      return this;
    }

    public Builder maxTenuringThreshold(int age) {
      maxTenuringThreshold = age;
      return this;
    }

    public Builder pretenureSizeThreshold(long bytes) {
      pretenureSizeThreshold = bytes;
      return this;
    }

    public Builder maxDirectMemory(long bytes) {
      maxDirectMemory = bytes;
      return this;
    }

    public Builder softMillisPerMebibyte(int millis) {
      softMillisPerMebibyte = millis;
      return this;
    }

    public Builder parallelThreads(int threads) {
      parallelThreads = threads;
      return this;
    }

    public Builder timeRatio(int ratio) {
      timeRatio = ratio;
      return this;
    }

    public Builder maxPauseMillis(int millis) {
      maxPauseMillis = millis;
      return this;
    }

    public Builder concurrentThreads(int threads) {
      concurrentThreads = threads;
      return this;
    }

    public Builder initiatingOccupancy(int percent) {
      initiatingOccupancy = percent;
      return this;
    }

    public Builder regionSize(long bytes) {
      regionSize = bytes;
      return this;
    }

    public Builder collectEvery(int allocations) {
      collectEvery = allocations;
      return this;
    }

    public Builder verifyAfterCollection(boolean verify) {
      verifyAfterCollection = verify;
      return this;
    }

    public HeapOptions build() {
      return new HeapOptions(
          collector,
          maxHeap,
          initialHeap,
          youngSize,
          newRatio,
          survivorRatio,
          maxTenuringThreshold,
          pretenureSizeThreshold,
          maxDirectMemory,
          softMillisPerMebibyte,
          parallelThreads,
          concurrentThreads,
          timeRatio,
          maxPauseMillis,
          initiatingOccupancy,
          regionSize,
          collectEvery,
          verifyAfterCollection);
    }
  }
}
