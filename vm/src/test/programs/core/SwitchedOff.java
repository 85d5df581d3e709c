// flags: -XX:-StackTraceInThrowable --finalization=disabled -XX:ActiveProcessorCount=1
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.concurrent.ForkJoinPool;

/** Flags that take a service of the VM away. */
public class SwitchedOff {
  @Override
  @SuppressWarnings("removal")
  protected void finalize() {
    System.out.println("finalized");
  }

  public static void main(String[] args) throws Exception {
    var queue = new ReferenceQueue<>();
    var phantom = new PhantomReference<>(new SwitchedOff(), queue);
    System.gc();
    System.out.println(queue.remove(5000) == phantom);
    System.out.println(ForkJoinPool.commonPool().getParallelism());
    try {
      System.out.println(System.getProperty("absent").length());
    } catch (NullPointerException e) {
      e.printStackTrace(System.out);
    }
    throw new IllegalStateException();
  }
}
