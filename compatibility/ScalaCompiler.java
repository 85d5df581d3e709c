// needs: org.scala-lang:scala3-compiler_3:3.7.1
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compiles a Scala 3 program and runs it. */
public class ScalaCompiler {
  private static final String SOURCE =
      """
      enum Term:
        case Number(value: Int)
        case Sum(left: Term, right: Term)
      object Terms:
        lazy val total = (1 to 4).map(Term.Number(_)).reduce(Term.Sum(_, _))
        def value(term: Term): Int = term match
          case Term.Number(n) => n
          case Term.Sum(a, b) => value(a) + value(b)
        def show(): Unit = println(s"$total = ${value(total)}")
      """;

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("scala");
    String source = Files.writeString(folder.resolve("Terms.scala"), SOURCE).toString();
    String[] options = {"-usejavacp", "-d", folder.toString(), source};
    System.out.println(dotty.tools.dotc.Main.process(options).errorCount());
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader.loadClass("Terms").getMethod("show").invoke(null);
    }
  }
}
