// stress: 20000
import java.lang.invoke.*;
import java.util.concurrent.CountDownLatch;

/**
 * JVMS 5.5: what starts an initialisation, in which order, and what failures and other threads see.
 */
public class InitializationRules {
  static int note(String text) {
    System.out.println("  " + text);
    return 1;
  }

  interface Plain {
    int MARK = note("Plain");
  }

  interface Root {
    int MARK = note("Root");

    default void root() {}
  }

  interface Middle extends Root, Plain {
    int MARK = note("Middle");
  }

  interface Leaf extends Middle {
    int MARK = note("Leaf");

    private void leaf() {}
  }

  static class Base {
    static int inherited = note("Base");

    static void inheritedMethod() {}
  }

  static class Child extends Base implements Leaf {
    static final String CONSTANT = "constant";
    static int own = note("Child");
  }

  static class ByHandle {
    static int value = note("ByHandle");

    static void run() {}
  }

  static class ByVarHandle {
    static int value = note("ByVarHandle");
  }

  static class ByReflection {
    public static int value = note("ByReflection");
  }

  static class Chicken {
    static int value = Egg.value + 1;
  }

  static class Egg {
    static int value = Chicken.value + 10;
  }

  static class Failing {
    static int value = 1 / (note("Failing") - 1);
  }

  static class FailingChild extends Failing {
    static int own = note("FailingChild");
  }

  static class Erring {
    static int value = fail();

    static int fail() {
      throw new AssertionError();
    }
  }

  /** Its subclass finishes first, and stays usable although this one then fails. */
  static class Doomed {
    static Object early = new Survivor();
    static int value = 1 / (note("Doomed") - 1);
  }

  static class Survivor extends Doomed {
    static int own = note("Survivor");
  }

  static final CountDownLatch ENTERED = new CountDownLatch(1);
  static final CountDownLatch RELEASED = new CountDownLatch(1);

  static class Slow {
    static int value;

    static {
      ENTERED.countDown();
      try {
        RELEASED.await();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
      value = 42;
    }
  }

  interface Step {
    Object run() throws Throwable;
  }

  public static void main(String[] args) throws Exception {
    step(
        "passive uses",
        () ->
            Child.CONSTANT
                + new Child[1].length
                + Child.class.getDeclaredMethods().length
                + (new Object() instanceof Child)
                + (Child) null);
    step(
        "inherited members",
        () -> {
          Child.inheritedMethod();
          return Child.inherited;
        });
    step("an interface alone", () -> Middle.MARK);
    step("a class and its interfaces with code", () -> Child.own);

    MethodHandle handle =
        MethodHandles.lookup().findStatic(ByHandle.class, "run", MethodType.methodType(void.class));
    step("method handle", () -> handle.invoke());
    VarHandle variable =
        MethodHandles.lookup().findStaticVarHandle(ByVarHandle.class, "value", int.class);
    step("variable handle", () -> (int) variable.get());
    var field = ByReflection.class.getField("value");
    step("reflection", () -> field.get(null));
    step("recursion", () -> Chicken.value + " " + Egg.value);

    for (int round = 0; round < 2; round++) {
      step("superclass fails", () -> FailingChild.own);
      step("the superclass itself", () -> Failing.value);
      step("errors are not wrapped", () -> Erring.value);
      step("doomed", () -> Doomed.value);
      step("survivor", () -> Survivor.own);
    }
    contention();
  }

  /** A second thread waits for the first, and an interrupt neither ends that wait nor gets lost. */
  static void contention() throws InterruptedException {
    Thread first = Thread.ofPlatform().start(() -> new Slow());
    ENTERED.await();
    Thread second =
        Thread.ofPlatform()
            .start(
                () -> {
                  Thread.currentThread().interrupt();
                  note(Slow.value + " " + Thread.interrupted());
                });
    second.join(50);
    System.gc();
    note("still waiting " + second.isAlive());
    RELEASED.countDown();
    first.join();
    second.join();
  }

  static void step(String title, Step step) {
    System.out.println(title);
    try {
      note("= " + step.run());
    } catch (Throwable failure) {
      for (Throwable t = failure; t != null; t = t.getCause())
        note(t + " at " + t.getStackTrace()[0].getMethodName());
    }
  }
}
