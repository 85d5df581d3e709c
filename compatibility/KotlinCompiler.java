// needs: org.jetbrains.kotlin:kotlin-compiler-embeddable:2.2.0
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;

/** Compiles a Kotlin program and runs it. */
public class KotlinCompiler {
  private static final String SOURCE =
      """
      data class Point(val x: Int, val y: Int)
      fun main() {
        val points = sequence { for (i in 1..3) yield(Point(i, i * i)) }
        println(points.map { it.copy(x = -it.x) }.toList())
      }
      """;

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("kotlin");
    String source = Files.writeString(folder.resolve("Points.kt"), SOURCE).toString();
    Path library =
        Path.of(kotlin.Unit.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String[] options = {
      "-no-stdlib", "-no-reflect", "-cp", library.toString(), "-d", folder.toString(), source
    };
    System.out.println(new K2JVMCompiler().exec(System.err, options));
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader.loadClass("PointsKt").getMethod("main").invoke(null);
    }
  }
}
