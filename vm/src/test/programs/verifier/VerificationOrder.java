import module java.base;

/** Which classes verification loads and in which order, for new class files and for old ones. */
public class VerificationOrder {
  public interface Marker {}

  public static class Base {}

  public static class Middle extends Base {}

  public static class Left extends Middle {}

  public static class Right extends Middle {}

  public static class InConstructor extends Base {}

  public static class InInitializer extends Base {}

  public static class First extends Base {}

  public static class Second extends Base {}

  public static class NeverNeeded implements Marker {}

  public static class Thrown extends RuntimeException {}

  public static class Caught extends RuntimeException {}

  public static class AcrossMethods {
    static Base shared = new InInitializer();
    Base own;

    static Base verifiedSecond() {
      verifiedFirst();
      return new Second();
    }

    static Base verifiedFirst() {
      return new First();
    }

    AcrossMethods() {
      own = new InConstructor();
    }
  }

  public static class WithinOneMethod {
    static Marker check(boolean choice) {
      try {
        take(new First(), new Second[0]);
        if (choice) throw new Thrown();
      } catch (Caught e) {
        Base either = choice ? new Left() : new Right();
        either.toString();
      }
      return new NeverNeeded();
    }

    static void take(Base one, Base[] many) {}
  }

  static class LoggingLoader extends ClassLoader {
    final int version;

    LoggingLoader(int version) {
      super(null);
      this.version = version;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      System.out.print(" " + name.substring(name.indexOf('$') + 1));
      try (InputStream in = getSystemResourceAsStream(name + ".class")) {
        byte[] bytes = in.readAllBytes();
        bytes[7] = (byte) version;
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    for (int version : new int[] {49, 50, 69}) {
      for (String name : List.of("AcrossMethods", "WithinOneMethod")) {
        System.out.print(version + ":");
        Class.forName("VerificationOrder$" + name, true, new LoggingLoader(version));
        System.out.println();
      }
    }
  }
}
