// flags: -Xmx32m
// stress: 2000
// Each kind of reference is cleared and enqueued when java.lang.ref says so, and no sooner.
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;

public class ReferenceStrengths {
  static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();
  static Object held;

  /** Its own fields are strong, unlike its referent. */
  static class Tagged extends WeakReference<Object> {
    final StringBuilder tag = new StringBuilder("tag");

    Tagged(Object referent) {
      super(referent, QUEUE);
    }
  }

  public static void main(String[] args) throws Exception {
    held = new Object();
    Tagged weak = new Tagged(held);
    System.gc();
    System.out.println("strongly held: " + (weak.get() == held) + " " + QUEUE.poll());

    SoftReference<Object> soft = new SoftReference<>(held);
    held = null;
    System.gc();
    System.out.println("softly held: " + (weak.get() != null) + " " + weak.refersTo(soft.get()));

    soft.clear();
    System.gc();
    System.out.println(
        "weakly held: " + weak.get() + " " + (QUEUE.remove() == weak) + " " + weak.tag);

    Tagged cleared = new Tagged(new Object());
    cleared.clear();
    new Tagged(new Object());
    PhantomReference<Object> phantom = new PhantomReference<>(new Object(), QUEUE);
    System.gc();
    System.out.println("phantom: " + (QUEUE.remove() == phantom) + " " + phantom.refersTo(null));
    System.out.println("cleared and unreachable ones are not enqueued: " + QUEUE.remove(50));
    System.out.println(
        "by hand: "
            + cleared.enqueue()
            + " "
            + cleared.enqueue()
            + " "
            + (QUEUE.poll() == cleared));

    Object[] outer = {new Object()};
    WeakReference<Object> inner = new WeakReference<>(outer[0]);
    WeakReference<Object> chain = new WeakReference<>(outer);
    outer = null;
    System.gc();
    System.out.println("a chain goes at once: " + chain.get() + " " + inner.get());

    WeakHashMap<Object, String> map = new WeakHashMap<>();
    Object[] keys = new Object[1000];
    for (int i = 0; i < keys.length; i++) map.put(keys[i] = new Object(), "value");
    for (int i = 0; i < keys.length; i += 2) keys[i] = null;
    System.gc();
    while (map.size() > 500) Thread.sleep(1);
    System.out.println("map: " + map.size() + " " + map.get(keys[1]));
    Reference.reachabilityFence(keys);

    WeakReference<String> interned = new WeakReference<>(("only" + args.length).intern());
    System.gc();
    System.out.println("interned string: " + interned.get());

    CountDownLatch cleaned = new CountDownLatch(1);
    Cleaner.create().register(new Object(), cleaned::countDown);
    System.gc();
    cleaned.await();
    System.out.println("cleaned");

    WeakReference<Object> young = new WeakReference<>(new Object());
    while (!young.refersTo(null)) held = new byte[10_000];
    System.out.println("cleared without System.gc()");
  }
}
