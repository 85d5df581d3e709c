// unrepeatable: soft references that age by the clock
// flags: -XX:SoftRefLRUPolicyMSPerMB=0 -Xmx64m
import java.lang.ref.SoftReference;

public class IdleSoftReferences {
  public static void main(String[] args) throws InterruptedException {
    SoftReference<Object> used = new SoftReference<>(new Object());
    SoftReference<Object> idle =
        new SoftReference<>(new Object()) {
          final long timestamp = Long.MAX_VALUE;
        };
    for (int i = 0; i < 3; i++) {
      Thread.sleep(5);
      used.get();
      System.gc();
    }
    System.out.println("used: " + used.refersTo(null) + ", idle: " + idle.refersTo(null));
  }
}
