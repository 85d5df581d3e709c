package dev.belljar.vm.compiler;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The methods that a program's last run compiled, which this run compiles sooner. As bytes the list
 * is a hash of each method's name. A wrong entry costs one compilation, so nothing checks it.
 */
public final class HotList implements IsolateListener {
  private static final int MAX_METHODS = 4096;

  /** Early code comes from young profiles. A longer run would pay for that, and leaves no list. */
  private static final Duration SHORT_RUN = Duration.ofSeconds(4);

  /** In each run one entry of so many must get hot by itself, so that stale ones drop out. */
  private static final int RETESTED = 8;

  private final long deadline;
  private final Set<Integer> earlier = new HashSet<>();
  private final Set<Integer> compiled = new LinkedHashSet<>();
  private final Consumer<byte[]> store;

  /**
   * @param store gets this run's list when the program exits
   */
  public HotList(byte[] stored, Consumer<byte[]> store) {
    this(stored, store, SHORT_RUN, new Random());
  }

  HotList(byte[] stored, Consumer<byte[]> store, Duration shortRun, Random random) {
    this.store = store;
    this.deadline = System.nanoTime() + shortRun.toNanos();
    for (IntBuffer keys = ByteBuffer.wrap(stored).asIntBuffer(); keys.hasRemaining(); ) {
      int key = keys.get();
      if (random.nextInt(RETESTED) != 0) earlier.add(key);
    }
  }

  static boolean lists(Isolate isolate, VmMethod method) {
    for (IsolateListener each : isolate.listeners())
      if (each instanceof HotList list) return list.earlier.contains(keyOf(method));
    return false;
  }

  private static int keyOf(VmMethod method) {
    int holder = method.holder().name().hashCode();
    return 31 * (31 * holder + method.name().hashCode()) + method.descriptor().hashCode();
  }

  @Override
  public synchronized void compiled(VmMethod method, int loopBci, int version, int codeSize) {
    if (loopBci < 0 && codeSize > 0 && compiled.size() < MAX_METHODS) compiled.add(keyOf(method));
  }

  @Override
  public synchronized void ending(Isolate isolate, Ending how, @Nullable GuestThread current) {
    if (!(how instanceof Ending.Exited)) return;
    if (System.nanoTime() - deadline > 0) compiled.clear();
    if (compiled.isEmpty() && earlier.isEmpty()) return;
    ByteBuffer keys = ByteBuffer.allocate(compiled.size() * Integer.BYTES);
    for (int key : compiled) keys.putInt(key);
    store.accept(keys.array());
  }
}
