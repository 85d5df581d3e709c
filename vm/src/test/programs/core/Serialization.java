import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Object streams, which construct and fill objects behind their classes' backs. */
public class Serialization {
  static class Plain {
    int inherited;

    Plain() {
      inherited = 5;
    }
  }

  static class Node extends Plain implements Serializable {
    static final List<String> HAS_INITIALIZER = new ArrayList<>();
    private final String name;
    transient int skipped = 9;
    Node next = this;
    double[][] grid = {{1.5}, {}};

    Node(String name) {
      this.name = name;
      inherited = 6;
    }

    private void readObject(ObjectInputStream in) throws Exception {
      in.defaultReadObject();
      skipped--;
    }
  }

  record Point(long x, List<Thread.State> states) implements Serializable {}

  static Object copy(Object value) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      return in.readObject();
    }
  }

  public static void main(String[] args) throws Exception {
    Node node = (Node) copy(new Node("node"));
    show(
        "graph",
        () -> new Object[] {node.name, node.inherited, node.skipped, node.next == node, node.grid});
    show(
        "computed versions",
        () ->
            Stream.of(Node.class, Point.class, int[].class)
                .map(type -> ObjectStreamClass.lookup(type).getSerialVersionUID())
                .toList());
    show("record", () -> copy(new Point(1L << 40, List.of(Thread.State.NEW))));
    show(
        "library",
        () ->
            copy(
                new TreeMap<>(
                    Map.of(
                        "date",
                        LocalDate.EPOCH,
                        "number",
                        BigDecimal.TEN,
                        "class",
                        String[].class))));
    show("exception", () -> ((Throwable) copy(new IOException("kept"))).getStackTrace());
    show("refused", () -> copy(new Plain()));
  }

  interface Probe {
    Object run() throws Throwable;
  }

  static void show(String label, Probe probe) {
    Object result;
    try {
      result = probe.run();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }
}
