import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A plugin whose name, which is a resource beside it, also says how it fails. */
public class Versioned implements dev.belljar.DeploymentTest.Plugin {
  private static final ThreadLocal<byte[]> LOCAL = new ThreadLocal<>();
  private static final List<Object> OPEN = new ArrayList<>();

  private int count;

  public Versioned() {
    if (name().equals("throws")) throw new IllegalStateException("broken");
    if (name().equals("exits")) exit();
    if (name().equals("hangs")) System.out.print("hanging");
    while (name().equals("hangs")) LockSupport.park();
  }

  public String name() {
    try (InputStream in = Versioned.class.getResourceAsStream("name")) {
      return new String(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Hangs if the callback throws. */
  public String nameAfter(Runnable callback) {
    try {
      callback.run();
    } catch (IllegalStateException e) {
      hang();
    }
    return name();
  }

  public synchronized int count() {
    return ++count;
  }

  public synchronized int save() {
    return count;
  }

  public synchronized void resume(int count) {
    if (name().equals("refuses")) throw new IllegalArgumentException("unknown state");
    this.count = count;
  }

  public void exit() {
    Runtime.getRuntime().halt(3);
  }

  public void litter() {
    new Thread(Versioned::hang).start();
    LOCAL.set(new byte[1 << 20]);
    Runtime.getRuntime().addShutdownHook(new Thread(Versioned::hang));
    try {
      Class<?>[] driver = {Driver.class};
      DriverManager.registerDriver(
          (Driver)
              Proxy.newProxyInstance(getClass().getClassLoader(), driver, (_, _, _) -> "driver"));
      OPEN.add(Files.newOutputStream(Files.createTempFile("litter", null)));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static void hang() {
    while (true) LockSupport.park();
  }
}
