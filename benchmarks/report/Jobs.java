import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;

/** A fixed amount of each kind of work that a report records: {@code Jobs NAME FILE.java}. */
public class Jobs {
  record Tree(Tree left, Tree right) {
    static Tree of(int depth) {
      return depth == 0 ? null : new Tree(of(depth - 1), of(depth - 1));
    }

    int size() {
      return left == null ? 1 : 1 + left.size() + right.size();
    }
  }

  public static void main(String[] args) throws Exception {
    while (args[0].equals("forever"))
      for (String job : List.of("javac", "allocation", "threads", "loaders")) run(job, args[1]);
    System.out.println(run(args[0], args[1]));
  }

  static long run(String job, String source) throws Exception {
    return switch (job) {
      case "nothing" -> 0;
      case "javac" -> compile(source);
      case "allocation" -> IntStream.range(0, 6000).mapToLong(_ -> Tree.of(16).size()).sum();
      case "threads" -> countInThreads();
      case "loaders" -> IntStream.range(0, 5000).mapToLong(_ -> plugin()).sum();
      default -> throw new IllegalArgumentException(job);
    };
  }

  static long compile(String source) throws Exception {
    String folder = System.getProperty("java.class.path") + "/compiled";
    String[] options = {
      "-d", folder, "-sourcepath", Path.of(source).getParent().toString(), source
    };
    for (int round = 0; round < 10; round++)
      if (ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, options) != 0)
        throw new IllegalStateException("javac failed");
    return Files.size(Path.of(source));
  }

  static long countInThreads() throws InterruptedException {
    Map<String, Integer> counts = new HashMap<>();
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 8; i++) threads.add(Thread.ofPlatform().start(() -> count(counts)));
    for (Thread thread : threads) thread.join();
    return counts.size();
  }

  static void count(Map<String, Integer> all) {
    for (int round = 0; round < 6000; round++) {
      Map<String, Integer> own = new HashMap<>();
      for (int i = 0; i < 1000; i++) own.merge("word " + i % 100, 1, Integer::sum);
      synchronized (all) {
        own.forEach((word, count) -> all.merge(word, count, Integer::sum));
      }
    }
  }

  static long plugin() {
    Class<?>[] types = {Runnable.class};
    return Proxy.newProxyInstance(new ClassLoader() {}, types, (_, _, _) -> 1).hashCode();
  }
}
