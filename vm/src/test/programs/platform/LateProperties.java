import java.io.*;
import java.lang.reflect.Method;
import java.security.MessageDigest;
import java.util.*;
import java.util.jar.JarFile;

/** The properties that the boot snapshot has read already still take effect when main sets them. */
public class LateProperties {
  public static String caller() {
    return new Throwable().getStackTrace()[1].getClassName();
  }

  public static void main(String[] args) throws Exception {
    Properties replaced = new Properties();
    replaced.putAll(System.getProperties());
    replaced.put("jdk.util.jar.version", "11");
    System.setProperties(replaced);
    System.getProperties().put("java.locale.providers", "SPI");
    System.setProperty("java.security.debug", "provider");
    System.setProperty("jdk.reflect.useNativeAccessorOnly", "true");
    System.setProperty("jdk.traceVirtualThreadLocals", "true");

    System.out.println(JarFile.runtimeVersion());
    System.out.printf(Locale.GERMANY, "%,.2f%n", 1234.5);
    Method caller = LateProperties.class.getMethod("caller");
    System.out.println(caller.invoke(null));

    PrintStream out = System.out;
    var log = new ByteArrayOutputStream();
    System.setOut(new PrintStream(log, true));
    System.setErr(System.out);
    Thread.startVirtualThread(() -> new ThreadLocal<>().set("traced")).join();
    out.println("thread locals: " + log.toString().contains("ThreadLocal.set"));
    MessageDigest.getInstance("SHA-256");
    out.println("security: " + log.toString().contains("MessageDigest.SHA-256"));
  }
}
