package dev.belljar.vm.gc;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.gc.plan.Plan;
import dev.belljar.vm.memory.Block;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.posix.PosixException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;

/** Stands in for the runtime: threads with a few roots each, and a lock for a safepoint. */
final class Harness implements Roots, Crew, AutoCloseable {
  private static final Executor THREADS =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
  static final TestClasses CLASSES = new TestClasses();
  static final int ROOTS = 16;

  final Memory memory;
  final Heap heap;
  final int[] weakRoots = new int[ROOTS];
  final List<Pause> pauses = new CopyOnWriteArrayList<>();

  /** Whether the collector's threads never come, so that a cycle advances only when helped. */
  volatile boolean isShortOfThreads;

  final AtomicBoolean isPauseWanted = new AtomicBoolean();
  private volatile Throwable fault;
  private final Block block;
  private final List<Actor> actors = new CopyOnWriteArrayList<>();
  private final ReadWriteLock world = new ReentrantReadWriteLock();

  Harness(HeapOptions.Builder options) {
    this(options.build(), HeapImage.EMPTY, new byte[0]);
  }

  private Harness(HeapOptions options, HeapImage image, byte[] prefix) {
    try {
      block = Block.zeroed(Heap.blockSize(options));
    } catch (PosixException e) {
      throw new IllegalStateException(e);
    }
    memory = block.memory();
    memory.write(Geometry.HEAP_START, prefix, 0, prefix.length);
    heap = Plan.create(options, memory, CLASSES.table, image, this);
    heap.history().addListener(pauses::add);
  }

  static HeapOptions.Builder checkedHeap(int mebibytes) {
    return HeapOptions.builder().maxHeap(mebibytes * Geometry.MEBIBYTE).verifyAfterCollection(true);
  }

  /** Freezes this heap, and makes another from its bytes. */
  Harness snapshot(HeapOptions.Builder options) {
    HeapImage image = HeapImage.fromBytes(heap.freeze(this).toBytes());
    byte[] prefix = memory.read(Geometry.HEAP_START, (int) image.frozenBytes());
    return new Harness(options.build(), image, prefix);
  }

  /** Lets the calling thread use the heap until it leaves. */
  Actor enter() {
    world.readLock().lock();
    Actor actor = new Actor();
    actors.add(actor);
    return actor;
  }

  void leave() {
    world.readLock().unlock();
  }

  int stopTheWorld(IntSupplier action) {
    world.readLock().unlock();
    world.writeLock().lock();
    try {
      return action.getAsInt();
    } finally {
      world.readLock().lock();
      world.writeLock().unlock();
    }
  }

  void collect(boolean full) {
    stopTheWorld(
        () -> {
          if (full) heap.collectFull(this, Pause.Cause.REQUESTED, false);
          else heap.collectAndAllocate(this, new Mutator(memory), CLASSES.object.id(), 8);
          return 0;
        });
  }

  /** Runs the pause that a cycle waits for, as a guest's thread does at a safepoint. */
  void poll() {
    if (fault instanceof Error error) throw error;
    if (fault != null) throw new AssertionError(fault);
    if (isPauseWanted.getAndSet(false)) stopTheWorld(this::advanceCycle);
  }

  private int advanceCycle() {
    heap.advanceCycle(this);
    return 0;
  }

  void startCycle() {
    stopTheWorld(() -> heap.startCycle(this, Pause.Cause.REQUESTED) ? 1 : 0);
  }

  void finishCycle() {
    while (heap.assistCycle()) poll();
  }

  long count(Predicate<Pause> test) {
    return pauses.stream().filter(test).count();
  }

  /** Waits until the helper runs, which would otherwise come too late for so small a heap. */
  @Override
  public void execute(Runnable task) {
    if (isShortOfThreads) return;
    Semaphore started = new Semaphore(0);
    THREADS.execute(
        () -> {
          started.release();
          try {
            task.run();
          } catch (RuntimeException | Error thrown) {
            fault = thrown;
          }
        });
    started.acquireUninterruptibly();
  }

  @Override
  public void requestPause() {
    isPauseWanted.set(true);
  }

  @Override
  public int processors() {
    return 3;
  }

  @Override
  public boolean hasEnded() {
    return false;
  }

  @Override
  public void forEachMutator(Consumer<Mutator> action) {
    actors.forEach(action);
  }

  @Override
  public void updateStrong(IntUnaryOperator update) {
    for (Actor actor : actors) updateAll(actor.roots, update);
  }

  @Override
  public void updateWeak(IntUnaryOperator update) {
    updateAll(weakRoots, update);
  }

  @Override
  public void updateClassOwners(IntUnaryOperator update) {}

  @Override
  public ClassGraph classGraph() {
    return null;
  }

  private static void updateAll(int[] roots, IntUnaryOperator update) {
    for (int i = 0; i < roots.length; i++) roots[i] = update.applyAsInt(roots[i]);
  }

  @Override
  public void close() {
    heap.close();
    block.close();
  }

  /** A guest thread. Its allocations return null when the heap is full. */
  final class Actor extends Mutator {
    final int[] roots = new int[ROOTS];

    private Actor() {
      super(Harness.this.memory);
    }

    int newInstance(VmClass type) {
      return allocate(type, type.instanceSize());
    }

    int newArray(VmClass type, int length) {
      int array = allocate(type, Layout.arraySize(length, type == CLASSES.byteArray ? 0 : 2));
      if (array != 0) memory.putInt(Layout.address(array) + Layout.ARRAY_LENGTH, length);
      return array;
    }

    int newMirror(int statics) {
      int size = (int) Layout.align(Layout.MIRROR_STATICS + (long) statics * Layout.REFERENCE_SIZE);
      int mirror = allocate(CLASSES.mirror, size);
      memory.putInt(Layout.address(mirror) + Layout.MIRROR_SIZE, size);
      memory.putInt(Layout.address(mirror) + Layout.MIRROR_REFERENCE_COUNT, statics);
      return mirror;
    }

    private int allocate(VmClass type, long size) {
      poll();
      int object = tryAllocate(type.id(), size);
      if (object == 0) object = heap.tryAllocate(this, type.id(), size);
      if (object != 0) return object;
      return stopTheWorld(() -> heap.collectAndAllocate(Harness.this, this, type.id(), size));
    }

    int get(int object, String field) {
      return memory.getInt(slot(object, field));
    }

    void set(int object, String field, int value) {
      putReference(slot(object, field), value);
    }

    private long slot(int object, String field) {
      return Layout.address(object)
          + CLASSES.table.get(memory.classId(object)).field(field).offset();
    }
  }
}
