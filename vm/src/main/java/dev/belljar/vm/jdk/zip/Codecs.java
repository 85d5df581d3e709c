package dev.belljar.vm.jdk.zip;

import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.IsolateListener;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.zip.Deflater;

/**
 * An isolate's zlib streams, which hold memory on the host.
 *
 * <p>The guest knows one by a token: a raw address that makes it unique, and below that the
 * settings it was made with. The stream itself is made on first use, so a token that a snapshot
 * carried over, as in a jar file's pool of idle inflaters, gets a fresh one.
 */
final class Codecs implements IsolateListener {
  /** About what zlib allocates for each kind. */
  private static final int INFLATER_COST = 40 << 10;

  private static final int DEFLATER_COST = 268 << 10;

  /** Bit 62 of a step's result: the stream has ended. */
  static final long FINISHED = 1L << 62;

  // A token's settings: two flags, and above them a deflater's level as a signed number.
  private static final int RAW = 1;
  private static final int DEFLATES = 2;
  private static final int LEVEL_SHIFT = 2;
  private static final int SETTINGS_BITS = 8;
  private static final long LEAST_BUDGET = 32 << 20;
  private static final int RECLAIM_ATTEMPTS = 8;

  private record Entry(AutoCloseable stream, int cost) {}

  private final Map<Long, Entry> streams = new ConcurrentHashMap<>();
  private final AtomicLong held = new AtomicLong();

  static Codecs of(GuestThread thread) {
    return thread.isolate().attachment(Codecs.class, Codecs::new);
  }

  static long newInflater(GuestThread thread, boolean raw) {
    return newToken(thread, raw ? RAW : 0);
  }

  static long newDeflater(GuestThread thread, int level, boolean raw) {
    return newToken(thread, level << LEVEL_SHIFT | DEFLATES | (raw ? RAW : 0));
  }

  static boolean deflates(long token) {
    return (token & DEFLATES) != 0;
  }

  private static boolean isRaw(long token) {
    return (token & RAW) != 0;
  }

  static ReplayingInflater inflater(GuestThread thread, long token) {
    return of(thread)
        .get(
            thread,
            token,
            ReplayingInflater.class,
            INFLATER_COST,
            () -> new ReplayingInflater(isRaw(token)));
  }

  static Deflater deflater(GuestThread thread, long token) {
    return of(thread)
        .get(
            thread,
            token,
            Deflater.class,
            DEFLATER_COST,
            () -> new Deflater((byte) token >> LEVEL_SHIFT, isRaw(token)));
  }

  private static long newToken(GuestThread thread, int settings) {
    long address = thread.isolate().heap().rawMemory().allocate(1);
    if (address == 0) {
      throw thread.raise(Exceptions.OUT_OF_MEMORY, null);
    }
    return address << SETTINGS_BITS | (settings & ((1 << SETTINGS_BITS) - 1));
  }

  /** The result of a step, as the JDK unpacks it. */
  static long counts(GuestThread thread, int read, int written) {
    Prices.spendOnBytes(thread, (long) read + written);
    return read | (long) written << 31;
  }

  private <T extends AutoCloseable> T get(
      GuestThread thread, long token, Class<T> kind, int cost, Supplier<T> create) {
    Entry entry = streams.get(token);
    if (entry == null) {
      reserve(thread, cost);
      entry = streams.computeIfAbsent(token, _ -> new Entry(create.get(), cost));
    }
    return kind.cast(entry.stream);
  }

  /**
   * Programs often leave their streams to the collector, so it gets its chance before we refuse.
   */
  private void reserve(GuestThread thread, int cost) {
    long budget = Math.max(LEAST_BUDGET, thread.isolate().options().heap().maxHeap());
    for (int attempt = 0; held.get() + cost > budget; attempt++) {
      if (attempt == RECLAIM_ATTEMPTS) {
        throw thread.raise(
            Exceptions.OUT_OF_MEMORY,
            "Open inflaters and deflaters hold more than " + budget + " bytes");
      }
      if (attempt == 0) {
        Calls.jdkStatic(thread, "java/lang/System", "gc", "()V");
      }
      thread.sleep(TimeUnit.MILLISECONDS.toNanos(2L << attempt));
    }
    held.addAndGet(cost);
  }

  void end(GuestThread thread, long token) {
    Entry entry = streams.remove(token);
    if (entry != null) {
      held.addAndGet(-entry.cost);
      end(entry);
    }
    thread.isolate().heap().rawMemory().free(token >>> SETTINGS_BITS);
  }

  private static void end(Entry entry) {
    if (entry.stream instanceof ReplayingInflater inflater) {
      inflater.close();
    } else {
      ((Deflater) entry.stream).end();
    }
  }

  @Override
  public void closed() {
    streams.values().forEach(Codecs::end);
  }
}
