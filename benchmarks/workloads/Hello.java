/** Does next to nothing, so its time is that of starting and ending a JVM. */
public final class Hello {
  public static void main(String[] args) {
    System.out.println("Started.");
  }
}
