import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntUnaryOperator;

/** Does a tenth of some long work, then waits to be measured; ten times. */
public class Marathon {
  public static class Plugin implements IntUnaryOperator {
    static int calls;

    @Override
    public int applyAsInt(int rounds) {
      int sum = 0;
      for (int i = 0; i < rounds; i++) sum = sum * 31 + i;
      calls++;
      return sum;
    }
  }

  static final Object[] RECENT = new Object[4096];

  public static void main(String[] args) throws Exception {
    for (int lap = 1; lap <= 10; lap++) {
      if (args[0].equals("allocate")) allocate(1L << 30);
      else defineRunAndDrop(10_000);
      System.gc();
      System.out.println("lap " + lap + ".");
      while (!Files.exists(Path.of(args[1], "measured" + lap))) Thread.sleep(10);
    }
  }

  static void allocate(long bytes) {
    for (int i = 0; i < bytes / 256; i++) RECENT[i % RECENT.length] = new byte[256];
  }

  static void defineRunAndDrop(int classes) throws Exception {
    byte[] bytes = ClassLoader.getSystemResourceAsStream("Marathon$Plugin.class").readAllBytes();
    for (int i = 0; i < classes; i++) {
      Class<?> type =
          new ClassLoader(null) {
            final Class<?> defined = defineClass(null, bytes, 0, bytes.length);
          }.defined;
      ((IntUnaryOperator) type.getConstructor().newInstance()).applyAsInt(100);
    }
  }
}
