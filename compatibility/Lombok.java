// needs: org.projectlombok:lombok:1.18.42
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/**
 * Compiles with Lombok, which gets into javac by guessing a hidden field's offset from a class of
 * the same shape.
 */
public class Lombok {
  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("lombok");
    String code = "@lombok.Data public class Jar { int size = 3; String label = \"bell\"; }";
    String source = Files.writeString(folder.resolve("Jar.java"), code).toString();
    var javac = ToolProvider.getSystemJavaCompiler();
    System.out.println(javac.run(null, null, null, "-proc:full", "-d", folder.toString(), source));
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      System.out.println(loader.loadClass("Jar").getConstructor().newInstance());
    }
  }
}
