import java.util.Arrays;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Inflates its own class file. The second choice lacks the dictionary that the first has. */
public class Inflating {
  public static void main(String[] args) throws Exception {
    byte[] file = Inflating.class.getResourceAsStream("Inflating.class").readAllBytes();
    boolean hasDictionary = System.getProperty("choice").equals("first");
    inflate(deflate(file, file), file, file.length, hasDictionary);
    for (int room : new int[] {file.length, file.length, file.length + 9, file.length - 1})
      inflate(deflate(file, new byte[0]), file, room, false);
    // The first has the steps of a class loader. Zero resets, and -1 spoils the rest of the input.
    int[][] plans = {{1024, 2048, 4096}, {1024, 99, 4096}, {1024, 0, 1024, 9999}, {1024, -1, 2048}};
    for (int[] plan : plans) inflateInSteps(deflate(file, new byte[0]), plan);
  }

  static void inflateInSteps(byte[] deflated, int[] plan) {
    try (Inflater inflater = new Inflater(true)) {
      inflater.setInput(deflated);
      for (int room : plan) {
        if (room == 0) {
          inflater.reset();
          inflater.setInput(deflated);
        } else if (room < 0) {
          deflated[inflater.getTotalIn() + 5] ^= 1;
        } else {
          byte[] part = new byte[room];
          System.out.println(inflater.inflate(part) + " " + Arrays.hashCode(part));
          System.out.println(inflater.getRemaining() + " " + inflater.finished());
        }
      }
    } catch (DataFormatException e) {
      System.out.println(e);
    }
  }

  static byte[] deflate(byte[] file, byte[] dictionary) {
    try (Deflater deflater = new Deflater(6, true)) {
      deflater.setDictionary(dictionary);
      deflater.setInput(file);
      deflater.finish();
      byte[] deflated = new byte[file.length];
      return Arrays.copyOf(deflated, deflater.deflate(deflated));
    }
  }

  static void inflate(byte[] deflated, byte[] file, int room, boolean hasDictionary) {
    try (Inflater inflater = new Inflater(true)) {
      if (hasDictionary) inflater.setDictionary(file);
      inflater.setInput(deflated);
      byte[] inflated = new byte[room];
      int count = inflater.inflate(inflated);
      System.out.println(Arrays.mismatch(inflated, file) + " " + count + " " + inflater.finished());
      System.out.println(inflater.getBytesRead() + " " + inflater.getAdler());
      inflater.setInput(deflated);
      System.out.println(inflater.inflate(inflated) + " " + inflater.getRemaining());
    } catch (DataFormatException e) {
      System.out.println(e);
    }
  }
}
