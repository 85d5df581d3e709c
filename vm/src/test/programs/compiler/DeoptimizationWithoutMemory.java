// unrepeatable: the exact point at which the heap runs out
// compiled: caught locked outer looping
// flags: -Xmx16m

/**
 * Compiled code never allocates these boxes, and then deoptimises while the heap is full. The JVMS
 * lets an OutOfMemoryError come anywhere, so only this is sure: no box is ever null, and no lock
 * stays held.
 */
public class DeoptimizationWithoutMemory {
  static final class Box {
    int value;

    Box(int value) {
      this.value = value;
    }
  }

  record Crumb(Crumb next) {}

  static Crumb crumbs = new Crumb(null);
  static final Object LOCK = new Object();
  static Object[] hoard;
  static Object sink;
  static boolean rare;
  static boolean sawNull;

  static int caught(int i) {
    Box box = new Box(i);
    try {
      if (rare) sink = new long[1000];
      return box.value;
    } catch (OutOfMemoryError e) {
      sawNull |= box == null;
      return -1;
    }
  }

  static int locked(int i) {
    Box box = new Box(i);
    try {
      synchronized (LOCK) {
        if (rare) sink = new long[1000];
      }
      return box.value;
    } catch (OutOfMemoryError e) {
      sawNull |= box == null;
      return -1;
    }
  }

  /** Handles the error itself, so that its caller goes on. */
  static void inner() {
    try {
      if (rare) sink = new long[1000];
    } catch (OutOfMemoryError e) {
      sink = null;
    }
  }

  static int outer(int i) {
    Box box = new Box(i);
    inner();
    sawNull |= box == null;
    return box.value;
  }

  static int looping(int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      Box box = new Box(i);
      try {
        if (rare) sink = new long[1000];
        sum += box.value;
      } catch (OutOfMemoryError e) {
        sawNull |= box == null;
      }
    }
    return sum;
  }

  static void fill() {
    for (int length = 1 << 16; length > 0; length /= 4) {
      try {
        while (true) {
          Object[] more = new Object[length];
          more[0] = hoard;
          hoard = more;
        }
      } catch (OutOfMemoryError full) {
        // Smaller arrays fill what is left.
      }
    }
    try {
      while (true) crumbs = new Crumb(crumbs);
    } catch (OutOfMemoryError full) {
      // Now not even a box fits.
    }
  }

  static void call(int which, int i) {
    switch (which) {
      case 0 -> caught(i);
      case 1 -> locked(i);
      case 2 -> outer(i);
      default -> looping(3);
    }
  }

  public static void main(String[] args) {
    for (int i = 0; i < 200_000; i++) call(i & 3, i);
    rare = true;
    for (int which = 0; which < 4; which++) {
      fill();
      try {
        call(which, 7);
      } catch (OutOfMemoryError e) {
        // As good an outcome as any.
      }
    }
    hoard = null;
    System.out.println("saw null: " + sawNull + ", holds the lock: " + Thread.holdsLock(LOCK));
  }
}
