// jars: ecj
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/** Compiles a few classes with the Eclipse compiler. */
public class Compiling {
  static final int SEED = 0;

  static final String SOURCE =
      """
    import java.util.*;
    import java.util.stream.*;
    public class Unit%d {
      sealed interface Shape { record Dot(int x) implements Shape {} record Box(int w, int h) implements Shape {} }
      int area(Shape shape) { return switch (shape) { case Shape.Dot d -> %d; case Shape.Box(int w, int h) -> w * h; }; }
      Map<Integer, List<String>> group(List<? extends Shape> all) {
        return all.stream().collect(Collectors.groupingBy(this::area, Collectors.mapping(s -> "" + s, Collectors.toList())));
      }
    }
    """;

  public static void main(String[] args) throws Exception {
    Random random = new Random(SEED);
    Path folder = Files.createTempDirectory("sources");
    for (int i = 0; i < 6; i++)
      Files.writeString(
          folder.resolve("Unit" + i + ".java"), SOURCE.formatted(i, random.nextInt()));
    PrintWriter messages = new PrintWriter(System.err);
    String[] options = {
      "-21", "-proc:none", "-nowarn", "-cp", folder.toString(), folder.toString()
    };
    boolean succeeded = BatchCompiler.compile(options, messages, messages, null);
    long bytes = 0;
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        bytes += Files.size(file);
        Files.delete(file);
      }
    }
    Files.delete(folder);
    System.out.println(succeeded + " " + bytes);
  }
}
