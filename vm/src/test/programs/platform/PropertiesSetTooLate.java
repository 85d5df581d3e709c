import java.nio.file.FileSystems;
import java.util.Locale;
import java.util.jar.JarFile;

/** A property counts until the program first uses the class that reads it, and no longer. */
public class PropertiesSetTooLate {
  public static void main(String[] args) {
    System.out.printf("%,d %s%n", 1234, JarFile.runtimeVersion());
    System.setProperty("java.locale.providers", "SPI");
    System.setProperty("jdk.util.jar.version", "11");
    System.out.printf(Locale.GERMANY, "%,d %s%n", 1234, JarFile.runtimeVersion());

    System.setProperty("java.nio.file.spi.DefaultFileSystemProvider", "no.such.Provider");
    try {
      System.out.println(FileSystems.getDefault().provider().getClass());
    } catch (Error e) {
      System.out.println(e);
    }
  }
}
