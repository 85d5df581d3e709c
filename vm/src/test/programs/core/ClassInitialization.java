// stress: 500

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** What initialises a class, in which order, and what a failure leaves behind (JVMS 5.5). */
public class ClassInitialization {
  static int note(String event) {
    System.out.println("  " + event);
    return 1;
  }

  interface Plain {
    int MARK = note("Plain");
  }

  interface WithDefault {
    int MARK = note("WithDefault");

    default void method() {}
  }

  interface Derived extends WithDefault {
    int OWN = note("Derived");
  }

  static class Parent {
    static int inherited = note("Parent");
  }

  static class Child extends Parent implements Plain, Derived {
    static final String CONSTANT = "constant";

    static {
      note("Child");
    }
  }

  static class Ping {
    static int value = Pong.value + 1;
  }

  static class Pong {
    static int value = Ping.value + 10;
  }

  static class Early {
    static final Early INSTANCE = new Early();
    static int limit = 5;
    final int seen = limit;
  }

  static class Failing {
    static {
      if (note("Failing") > 0) throw new IllegalStateException("no");
    }

    static void call() {}
  }

  static class FailingChild extends Failing {
    static {
      note("FailingChild");
    }
  }

  static class Fatal {
    static int value;

    static {
      if (note("Fatal") > 0) throw new AssertionError("as it is");
    }
  }

  static class ByHandle {
    static int call() {
      return 2;
    }

    static {
      note("ByHandle");
    }
  }

  static class ByField {
    static int value = note("ByField");
  }

  static class ByArgument {
    static {
      note("ByArgument");
    }

    ByArgument(int value) {}
  }

  static final CountDownLatch ENTERED = new CountDownLatch(1);

  static class Slow {
    static int value;

    static {
      ENTERED.countDown();
      LockSupport.parkNanos(50_000_000);
      value = 42;
    }
  }

  public static void main(String[] args) throws Throwable {
    show("constant", () -> Child.CONSTANT);
    show(
        "array, literal and test",
        () -> List.of(new Child[1].length, Child.class, (Object) args instanceof Child));
    show(
        "load only",
        () ->
            Class.forName("ClassInitialization$Child", false, ClassLoader.getSystemClassLoader())
                .getDeclaredFields()
                .length);
    show("inherited field", () -> Child.inherited);
    show("new", () -> new Child() instanceof Plain);
    show("interface field", () -> Derived.OWN);
    show("cycle", () -> List.of(Ping.value, Pong.value));
    show("early instance", () -> List.of(Early.INSTANCE.seen, new Early().seen));
    show("new comes before arguments", () -> new ByArgument(note("argument")) != null);
    for (int attempt = 0; attempt < 2; attempt++) {
      try {
        Failing.call();
      } catch (LinkageError e) {
        System.out.println(e + " / " + e.getCause());
      }
      show("subclass", () -> new FailingChild());
      show("error", () -> Fatal.value = 1);
    }
    MethodHandle handle =
        MethodHandles.lookup().findStatic(ByHandle.class, "call", MethodType.methodType(int.class));
    Field field = ByField.class.getDeclaredField("value");
    note("looked up");
    show("handle", () -> (int) handle.invokeExact());
    show("reflection", () -> field.get(null));
    Thread initializer = Thread.ofPlatform().start(Slow::new);
    ENTERED.await();
    show("waits for the other thread", () -> Slow.value);
    initializer.join();
  }

  interface Probe {
    Object run() throws Throwable;
  }

  static void show(String label, Probe probe) {
    Object result;
    try {
      result = probe.run();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }
}
