import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Does something for each part of a report, under names that would be markup, and then throws. */
public class Reported {
  static final String MARKUP = "<!--<script><img src=x onerror=alert(1)>";
  static final List<Object> KEPT = new ArrayList<>();
  static volatile boolean done;
  static volatile Object dropped;
  static long sum;

  static class Base {}

  static class Derived extends Base {}

  static class Unused extends Base {}

  static class Definer extends ClassLoader {
    Definer(String name) {
      super(name, null);
    }

    Class<?> define(String name) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream out = new DataOutputStream(bytes);
      out.writeLong(0xcafebabe_0000_0034L);
      out.writeShort(5);
      for (String each : List.of(name, "java/lang/Object")) {
        out.write(new byte[] {7, 0, (byte) (each.equals(name) ? 2 : 4), 1});
        out.writeUTF(each);
      }
      out.write(new byte[] {0, 1, 0, 1, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0});
      return defineClass(null, bytes.toByteArray(), 0, bytes.size());
    }
  }

  static Base neverCalled() {
    return new Unused();
  }

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      flood();
      return;
    }
    KEPT.add(new Derived());
    KEPT.add(new Definer("</script>" + MARKUP).define(MARKUP));
    new Definer("passing").define("Passing");
    Thread worker = new Thread(Reported::outer, "</script>" + MARKUP);
    worker.start();
    Thread.sleep(700);
    done = true;
    worker.join();
    for (int i = 0; i < 100_000; i++) allocate(i);
    System.gc();
    throw new IllegalStateException("</script>" + MARKUP);
  }

  static void outer() {
    for (int i = 0; !done; i++) sum += inner(i < 100_000 ? 2 : 500);
  }

  /** Small enough to be inlined, and too short to need a poll of its own. */
  static long inner(int steps) {
    long hash = sum;
    for (int i = 0; i < steps; i++) hash = 31 * hash + i;
    return hash;
  }

  static void allocate(int i) {
    if (i % 20 == 0) dropped = new char[4088];
    dropped = new long[98];
    dropped = new int[46];
    if (i % 10 == 0) KEPT.add(new byte[984]);
  }

  /** More classes and loaders than a report keeps, with names that grow most when escaped. */
  static void flood() throws IOException {
    String padding = "<".repeat(300);
    for (int i = 0; i < 2100; i++) {
      Definer loader = new Definer(i + padding);
      for (int j = 0; j < 15; j++) loader.define(i + "_" + j + padding);
    }
  }
}
