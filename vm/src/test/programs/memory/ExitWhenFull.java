// flags: -Xmx16m -XX:+ExitOnOutOfMemoryError
import java.nio.ByteBuffer;

/** The VM's own errors end the program at once. Those that Java code throws do not. */
public class ExitWhenFull {
  public static void main(String[] args) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    try {
      ByteBuffer.allocateDirect(1 << 30);
    } catch (OutOfMemoryError e) {
      System.out.println("direct memory");
    }
    Object[] hoard = null;
    try {
      while (true) hoard = new Object[] {hoard, new long[1000]};
    } finally {
      hoard = null;
      System.out.println("finally");
    }
  }
}
