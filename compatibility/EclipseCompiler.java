// needs: org.eclipse.jdt:ecj:3.42.0
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/** Compiles a class against the JDK image. */
public class EclipseCompiler {

  public static void main(String[] args) throws Exception {
    Path source = Files.createTempDirectory("sources").resolve("A.java");
    Files.writeString(
        source, "class A { int sum = java.util.List.of(1).stream().mapToInt(x -> x).sum(); }");
    var out = new PrintWriter(System.out, true);
    System.out.println(
        BatchCompiler.compile(
            new String[] {"-17", "-proc:none", source.toString()}, out, out, null));
    System.out.println(Arrays.hashCode(Files.readAllBytes(source.resolveSibling("A.class"))));
  }
}
