// jars: javaparser
import com.github.javaparser.StaticJavaParser;
import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.body.MethodDeclaration;
import com.github.javaparser.ast.expr.MethodCallExpr;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Parses sources with JavaParser, renames in them and prints them. */
public class Refactoring {
  static final int SEED = 0;

  static final String METHOD =
      """
    /** Step %1$d. */
    <T extends Comparable<T>> int step%1$d(List<T> items, int[] limits) throws IOException {
      int count = %2$d; // So far.
      for (T item : items) if (item.compareTo(items.get(0)) > 0 && limits[count %% 3] != 0) count += old(item, "a" + count);
      try (Reader in = open(x -> x * 2)) { return count > 9 ? in.read() : (int) old(null, ""); }
    }
    """;

  public static void main(String[] args) {
    Random random = new Random(SEED);
    long sum = 0;
    for (int file = 0; file < 40; file++) {
      CompilationUnit unit =
          StaticJavaParser.parse(
              IntStream.range(0, 12)
                  .mapToObj(i -> METHOD.formatted(i, random.nextInt(999)))
                  .collect(Collectors.joining("", "class Steps {\n", "}")));
      unit.findAll(MethodCallExpr.class, call -> call.getNameAsString().equals("old"))
          .forEach(call -> call.setName("fresh"));
      unit.findAll(MethodDeclaration.class)
          .forEach(method -> method.addMarkerAnnotation("Deprecated"));
      sum = sum * 31 + unit.toString().hashCode();
    }
    System.out.println(sum);
  }
}
