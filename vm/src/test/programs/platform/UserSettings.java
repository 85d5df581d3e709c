import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.prefs.Preferences;

/** Preferences in files, and the account that the program runs under. */
public class UserSettings {
  public static void main(String[] args) throws Exception {
    UnixSystem account = new UnixSystem();
    System.out.println(account.getUsername() + " " + account.getUid() + " " + account.getGid());

    // The default format of log lines has the time.
    System.setProperty("java.util.logging.SimpleFormatter.format", "%4$s: %5$s%n");
    Path root = Files.createTempDirectory("settings");
    System.setProperty("java.util.prefs.userRoot", root.toString());
    Preferences node = Preferences.userRoot().node("app");
    node.putInt("width", 80);
    node.flush();
    Path store = root.resolve(".java/.userPrefs");
    System.out.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(store)));
    System.out.println(Files.readString(store.resolve("app/prefs.xml")));
    System.out.flush();

    try (var files = Files.walk(root)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
    }
    // Skips the hook that would write the preferences again.
    Runtime.getRuntime().halt(0);
  }
}
