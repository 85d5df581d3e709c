import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Takes as much as it can of what its argument names. */
public class Greedy extends ClassLoader {
  public static void main(String[] args) throws Exception {
    List<Object> kept = new ArrayList<>();
    String line = "\u20ac" + "x".repeat(50_000);
    while (args[0].equals("output")) System.out.println(line);
    while (args[0].equals("heap")) kept.add(line.repeat(10));
    while (args[0].equals("classes")) kept.add(new Greedy().define(kept.size()));
    System.out.print("modest");
  }

  /** A class of many tiny fields, which cost the host far more than their bytes. */
  Class<?> define(int number) throws IOException {
    int fields = 2000;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeLong(0xcafebabe_0000_0034L);
    out.writeShort(6 + fields);
    out.write(new byte[] {7, 0, 2, 1});
    out.writeUTF("Made" + number);
    out.write(new byte[] {7, 0, 4, 1});
    out.writeUTF("java/lang/Object");
    for (int i = -1; i < fields; i++) {
      out.write(1);
      out.writeUTF(i < 0 ? "I" : "f" + i);
    }
    out.write(new byte[] {0, 1, 0, 1, 0, 3, 0, 0});
    out.writeShort(fields);
    for (int i = 0; i < fields; i++) out.writeLong((6L + i) << 32 | 5 << 16);
    out.writeInt(0);
    return defineClass(null, bytes.toByteArray(), 0, bytes.size());
  }
}
