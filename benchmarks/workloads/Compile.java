import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.spi.ToolProvider;

/** Times javac, a large program without hot spots. Arguments: {@code FILE.java SECONDS}. */
public final class Compile {
  public static void main(String[] args) throws Throwable {
    Path source = Path.of(args[0]).toAbsolutePath();
    Rounds.time("javac", () -> compile(source), args[1]);
  }

  private static long compile(Path source) throws IOException {
    Path folder = Files.createTempDirectory("classes");
    String[] options = {
      "-d",
      folder.toString(),
      "-sourcepath",
      source.getParent().toString(),
      "-proc:none",
      source.toString()
    };
    if (ToolProvider.findFirst("javac").orElseThrow().run(System.err, System.err, options) != 0)
      throw new IOException("cannot compile " + source);
    long checksum = 0;
    try (DirectoryStream<Path> classes = Files.newDirectoryStream(folder)) {
      for (Path file : classes) {
        checksum += Arrays.hashCode(Files.readAllBytes(file));
        Files.delete(file);
      }
    }
    Files.delete(folder);
    return checksum;
  }
}
