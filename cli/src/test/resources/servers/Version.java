import java.io.IOException;
import java.io.InputStream;

final class Version {
  /** Reads the jar anew on each call, so it shows if that has been overwritten. */
  static String read() throws IOException {
    try (InputStream in = Version.class.getResourceAsStream("version")) {
      return new String(in.readAllBytes());
    }
  }
}
