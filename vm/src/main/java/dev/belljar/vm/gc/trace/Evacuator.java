package dev.belljar.vm.gc.trace;

import static dev.belljar.vm.memory.Raw.UNSAFE;

import dev.belljar.vm.gc.Geometry;
import dev.belljar.vm.gc.space.Buffer;
import dev.belljar.vm.gc.space.CardTable;
import dev.belljar.vm.gc.space.Destination;
import dev.belljar.vm.gc.space.ObjectModel;
import dev.belljar.vm.gc.space.ObjectStarts;
import dev.belljar.vm.gc.work.IntStack;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.memory.Status;
import dev.belljar.vm.recording.Recorder;
import org.jspecify.annotations.Nullable;

/**
 * One worker of an {@link Evacuation}. It copies depth first, so that objects end up near those
 * that refer to them.
 *
 * <p>An object that has been copied has {@link #FORWARDED} for a class id, and the reference to its
 * copy for a status. One for which there was no room has the sign of its class id set, and a bit in
 * {@link ObjectStarts}. Of workers that race, the one whose header is installed does the work.
 */
final class Evacuator extends Tracer {
  private static final int FORWARDED = -1;
  private static final int STAYS = Integer.MIN_VALUE;

  private static final int CACHE_LINE = 64;
  private static final long BUFFER_SIZE = 16 << 10;

  /** Up to this size a loop is quicker than a call of the host's copy routine. */
  private static final int SHORT_COPY = 128;

  /** So many objects are scanned right after one that a batch has led to. */
  private static final int DESCENT = 16;

  private static final int CLASS_ID_SHIFT = Raw.BIG_ENDIAN ? Integer.SIZE : 0;
  private static final int STATUS_SHIFT = Integer.SIZE - CLASS_ID_SHIFT;

  final long[] bytesByAge = new long[Status.MAX_AGE + 1];
  long promoted;
  long stayed;
  long roots;

  private final Evacuation plan;
  private final Target survivors;
  private final Target old;
  private final ObjectStarts.Recorder starts;

  Evacuator(Evacuation plan, Team<?> team, int worker) {
    super(plan.heap, plan.low, plan.high, team, worker, References.KEEP_SOFT);
    this.plan = plan;
    survivors = new Target(plan.survivorSpace());
    old = new Target(plan.oldSpace());
    starts = heap.starts.new Recorder(parallel);
  }

  void visitCards(IntStack cards, int from, int to) {
    for (int i = from; i < to; i++) {
      long card = CardTable.address(cards.get(i));
      long sum = heap.starts.on(Math.max(card, Geometry.HEAP_START));
      for (int offset = 0; offset < Memory.CARD_SIZE; offset += CACHE_LINE)
        sum += UNSAFE.getInt(null, base + card + offset);
      touched += sum;
    }
    for (int i = from; i < to; i++) visitCard(CardTable.address(cards.get(i)));
    drainOwn();
  }

  @Override
  public @Ref int applyAsInt(@Ref int reference) {
    roots++;
    long object = Layout.address(reference);
    if (!isInRange(object)) return reference;
    if (plan.isCollected(object)) return Layout.reference(evacuate(object));
    plan.rememberRoot(object);
    return reference;
  }

  @Override
  boolean isAlive(long object) {
    return !isInRange(object)
        || !plan.isCollected(object)
        || UNSAFE.getInt(null, base + object) < 0;
  }

  @Override
  void visitBatch(int count) {
    long sum = 0;
    int collected = 0;
    for (int i = 0; i < count; i++) {
      long slot = batch[i];
      long object = load(slot);
      if (!isInRange(object)) continue;
      if (plan.isCollected(object)) {
        sum += UNSAFE.getInt(null, base + object);
        batch[collected++] = slot;
      } else {
        plan.remember(slot, object);
      }
    }
    touched += sum;
    for (int i = 0; i < collected; i++) {
      visitAlone(batch[i]);
      scanSimple(DESCENT);
    }
  }

  @Override
  void visitAlone(long slot) {
    long object = load(slot);
    if (!isInRange(object)) return;
    if (plan.isCollected(object)) store(slot, object = evacuate(object));
    plan.remember(slot, object);
  }

  @Override
  void scanSome() {
    if (!scanSimple(STRIDE)) visitObject(Layout.address(work.pop()));
  }

  /**
   * Scans plain instances and short arrays without a batch. Returns false if the stack has another
   * kind of object on top.
   */
  private boolean scanSimple(int most) {
    for (int i = 0; i < most && !work.isEmpty(); i++) {
      long object = Layout.address(work.peek());
      long map = objects.map(objects.classId(object));
      long first;
      long slots;
      if (ObjectModel.form(map) == ObjectModel.PLAIN) {
        first = object + Layout.FIRST_FIELD;
        slots = Integer.toUnsignedLong(ObjectModel.referenceBits(map));
      } else {
        int length = UNSAFE.getInt(null, base + object + Layout.ARRAY_LENGTH);
        if (ObjectModel.form(map) != ObjectModel.REFERENCE_ARRAY || length >>> 6 != 0) return false;
        first = object + Layout.ARRAY_ELEMENTS;
        slots = (1L << length) - 1;
      }
      work.pop();
      // From the last slot to the first, so that what the first leads to is scanned next.
      while (slots != 0) {
        int index = Long.SIZE - 1 - Long.numberOfLeadingZeros(slots);
        slots ^= 1L << index;
        visitAlone(first + (long) index * Layout.REFERENCE_SIZE);
      }
    }
    return true;
  }

  /** Returns the address of the object's copy, which it makes if there is none. */
  private long evacuate(long object) {
    long header = UNSAFE.getLong(null, base + object);
    int classId = (int) (header >>> CLASS_ID_SHIFT);
    if (classId < 0) return placeOf(object, header);

    long map = objects.map(classId);
    long size = objects.size(object, map, high);
    int age = ((int) (header >>> STATUS_SHIFT) & Status.AGE_MASK) >>> Status.AGE_SHIFT;
    Buffer buffer = age < plan.tenuringThreshold(object) ? survivors.roomFor(size) : null;
    boolean staysYoung = buffer != null;
    if (buffer == null) buffer = old.roomFor(size);
    if (buffer == null) return keepInPlace(object, header, size);

    long copy = buffer.top;
    long found = replaceHeader(object, header, header(FORWARDED, Layout.reference(copy)));
    if (found != header) return placeOf(object, found);
    buffer.top = copy + size;
    if (staysYoung) {
      bytesByAge[age + 1] += size;
      header += 1L << (STATUS_SHIFT + Status.AGE_SHIFT);
    } else {
      promoted += size;
      starts.record(copy);
    }
    copy(base + object, base + copy, size);
    UNSAFE.putLong(null, base + copy, header);
    if (ObjectModel.needsScan(map)) work.push(Layout.reference(copy));
    return copy;
  }

  private static long header(int classId, int status) {
    return Integer.toUnsignedLong(classId) << CLASS_ID_SHIFT
        | Integer.toUnsignedLong(status) << STATUS_SHIFT;
  }

  /** Returns the header that was there. */
  private long replaceHeader(long object, long expected, long header) {
    if (parallel) return UNSAFE.compareAndExchangeLong(null, base + object, expected, header);
    UNSAFE.putLong(null, base + object, header);
    return expected;
  }

  private long placeOf(long object, long header) {
    if ((int) (header >>> CLASS_ID_SHIFT) != FORWARDED) return object;
    long copy = Layout.address((int) (header >>> STATUS_SHIFT));
    if (copy < Geometry.HEAP_START || copy >= heapEnd) {
      throw ObjectModel.corrupt(object, "has no class");
    }
    return copy;
  }

  private long keepInPlace(long object, long header, long size) {
    if (replaceHeader(object, header, header | header(STAYS, 0)) != header) {
      return placeOf(object, UNSAFE.getLongVolatile(null, base + object));
    }
    // Copying ends when room does. This ends too, although forged objects can clear each other's
    // sign.
    if ((stayed += size) > high - low) throw ObjectModel.corrupt(object, "overlaps other objects");
    heap.starts.add(object);
    work.push(Layout.reference(object));
    return object;
  }

  private static void copy(long from, long to, long size) {
    if (size > SHORT_COPY) {
      UNSAFE.copyMemory(null, from, null, to, size);
    } else if (size > Long.BYTES) {
      // Most objects have two to four words. Overlapping copies from both ends spare them a loop.
      copyWord(from, to, Long.BYTES);
      copyWord(from, to, size - 2 * Long.BYTES);
      copyWord(from, to, size - Long.BYTES);
      for (long offset = size - 3 * Long.BYTES; offset > Long.BYTES; offset -= Long.BYTES) {
        copyWord(from, to, offset);
      }
    }
  }

  private static void copyWord(long from, long to, long offset) {
    UNSAFE.putLong(null, to + offset, UNSAFE.getLong(null, from + offset));
  }

  void finish() {
    starts.flush();
    survivors.close();
    old.close();
  }

  /** The worker's buffers in one destination. */
  private final class Target {
    private final Destination destination;
    private final Buffer buffer = new Buffer();

    /** For a large object, for which the rest of the buffer would be wasted. */
    private final Buffer exact = new Buffer();

    private long refused = Long.MAX_VALUE;

    Target(Destination destination) {
      this.destination = destination;
    }

    /** Null if there is none. */
    @Nullable Buffer roomFor(long size) {
      if (buffer.fits(size)) return buffer;
      return size < refused ? refill(size) : null;
    }

    private @Nullable Buffer refill(long size) {
      // A lone worker's buffer lies at the top of its space, where the rest can be taken back.
      Buffer chosen = parallel && size > BUFFER_SIZE / 32 ? exact : buffer;
      destination.retire(chosen);
      long wanted = chosen == exact ? size : Math.max(size, BUFFER_SIZE);
      if (destination.fill(chosen, size, wanted)) return chosen;
      refused = size;
      return null;
    }

    void close() {
      destination.retire(exact);
      destination.retire(buffer);
      destination.leave();
    }
  }
}
