// needs: org.aspectj:aspectjtools:1.9.24
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.aspectj.bridge.MessageHandler;

/** Weaves an aspect into a class and runs it. */
public class AspectJ {
  private static final String SOURCE =
      """
      public class Woven {
        static int square(int n) { return n * n; }
        public static void show() { System.out.println(square(4)); }
      }
      aspect Shift {
        int around(int n): execution(int square(int)) && args(n) {
          System.out.println(thisJoinPoint);
          return proceed(n + 1);
        }
      }
      """;

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("aspectj");
    String source = Files.writeString(folder.resolve("Woven.aj"), SOURCE).toString();
    var messages = new MessageHandler();
    new org.aspectj.tools.ajc.Main()
        .run(new String[] {"-21", "-d", folder.toString(), source}, messages);
    System.out.println(java.util.List.of(messages.getErrors()));
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader.loadClass("Woven").getMethod("show").invoke(null);
    }
  }
}
