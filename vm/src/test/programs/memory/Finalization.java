// stress: 1000
// A finalizer runs once, sees its object whole, may revive it, and comes between weak and phantom.
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

@SuppressWarnings("removal")
public class Finalization {
  static final BlockingQueue<Mortal> FINALIZED = new LinkedBlockingQueue<>();

  static class Mortal implements Cloneable {
    final int[] content = {1, 2, 3};
    Mortal partner;

    @Override
    protected void finalize() {
      FINALIZED.add(this);
      throw new IllegalStateException("ignored");
    }

    Mortal copy() throws CloneNotSupportedException {
      return (Mortal) clone();
    }
  }

  static class Heir extends Mortal {}

  static class Silent extends Mortal {
    @Override
    protected void finalize() {}
  }

  static class Stillborn extends Mortal {
    Stillborn() {
      throw new IllegalStateException();
    }
  }

  static int collectAndCount() throws InterruptedException {
    System.gc();
    System.runFinalization();
    int count = 0;
    while (FINALIZED.poll(100, TimeUnit.MILLISECONDS) != null) count++;
    return count;
  }

  public static void main(String[] args) throws Exception {
    Mortal mortal = new Heir();
    int hash = mortal.hashCode();
    WeakReference<Object> weak = new WeakReference<>(mortal.content);
    PhantomReference<Object> phantom = new PhantomReference<>(mortal, null);
    mortal = null;
    System.gc();
    mortal = FINALIZED.take();
    System.out.println("revived: " + mortal.content[2] + " " + (mortal.hashCode() == hash));
    System.out.println("weak: " + weak.get() + ", phantom cleared: " + phantom.refersTo(null));
    mortal = null;
    while (!phantom.refersTo(null)) System.gc();
    System.out.println("second death: " + collectAndCount());

    mortal = new Mortal();
    mortal.partner = new Mortal();
    mortal.partner.partner = mortal;
    mortal = null;
    System.out.println("a cycle: " + collectAndCount());

    new Mortal().copy();
    System.out.println("a clone and its original: " + collectAndCount());

    Mortal.class.getDeclaredConstructor().newInstance();
    new Silent();
    System.out.println("by reflection, and an empty override: " + collectAndCount());

    try {
      new Stillborn();
    } catch (IllegalStateException e) {
      System.out.println("constructor threw");
    }
    System.out.println("half made: " + collectAndCount());
  }
}
