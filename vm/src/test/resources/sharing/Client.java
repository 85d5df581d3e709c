import java.util.function.IntSupplier;

/** Runs unchanged against many versions of the classes Base, Child and Library. */
public class Client {
  static class Derived extends Base {
    int own = 7;

    int sum() {
      return own + inherited + kind();
    }
  }

  /** The verifier accepts this only where Child extends Base. */
  static class Widening {
    static Base widen() {
      return new Child();
    }
  }

  public static void main(String[] args) {
    show("fields", () -> new Library().value + Library.counter++);
    show("calls", () -> new Library().twice(3));
    show("supertypes", () -> new Derived().sum());
    show("verifier", () -> Widening.widen().kind());
    show("types", () -> (Object) new Library() instanceof Runnable ? 1 : 0);
    show("handlers", Client::catches);
  }

  private static int catches() {
    try {
      return Library.fail();
    } catch (Library.Failure e) {
      return 1;
    } catch (RuntimeException e) {
      return 2;
    }
  }

  private static void show(String name, IntSupplier step) {
    long sum = 0;
    try {
      for (int i = 0; i < 3000; i++) sum += step.getAsInt();
      System.out.println(name + " " + sum);
    } catch (LinkageError e) {
      System.out.println(name + " " + sum + " " + e.getClass().getName());
    }
  }
}
