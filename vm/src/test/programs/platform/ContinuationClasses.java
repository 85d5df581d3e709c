/** Tools that scan the JDK initialise classes that a VM without continuations never uses. */
public class ContinuationClasses {
  public static void main(String[] args) throws Exception {
    Class.forName("java.lang.VirtualThread");
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!thread.getName().equals("VirtualThread-unblocker")) continue;
      thread.join(200);
      System.out.println("alive: " + thread.isAlive());
    }
  }
}
