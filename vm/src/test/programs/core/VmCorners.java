// flags: -Djdk.reflect.useNativeAccessorOnly=true
// stress: 1000
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** Rarely taken paths through the natives of classes, threads and reflective calls. */
public class VmCorners {
  sealed interface Shape permits Circle {}

  record Circle(double radius) implements Shape {}

  abstract static class Abstract {
    public Abstract() {}
  }

  static double widen(long a, float b, double c, Number d) {
    return a + b + c;
  }

  public static void main(String[] args) throws Throwable {
    classes();
    nativeAccessors();
    threads();
    callers();
  }

  static void classes() {
    Runnable lambda = () -> {};
    class Local {}
    for (Class<?> type :
        List.of(
            void.class,
            int.class,
            int[].class,
            Shape.class,
            Circle[][].class,
            Circle.class,
            Local.class,
            new Object() {}.getClass(),
            lambda.getClass())) {
      show(
          () ->
              type.getModifiers()
                  + " "
                  + type.accessFlags()
                  + " "
                  + type.getSuperclass()
                  + " "
                  + Arrays.toString(type.getInterfaces()));
      show(
          () ->
              type.getDeclaringClass()
                  + " "
                  + type.getEnclosingMethod()
                  + " "
                  + (type.getNestHost() == type)
                  + " "
                  + type.getNestMembers().length);
      show(
          () ->
              Arrays.toString(type.getPermittedSubclasses())
                  + Arrays.toString(type.getRecordComponents())
                  + " "
                  + type.getDeclaredFields().length
                  + " "
                  + type.desiredAssertionStatus());
      show(() -> type.isAssignableFrom(null));
      show(
          () ->
              Object.class.isAssignableFrom(type)
                  + " "
                  + Cloneable.class.isAssignableFrom(type)
                  + " "
                  + Object[].class.isAssignableFrom(type)
                  + " "
                  + type.getModule().isNamed());
    }
  }

  static void nativeAccessors() throws ReflectiveOperationException {
    Method widen =
        VmCorners.class.getDeclaredMethod(
            "widen", long.class, float.class, double.class, Number.class);
    Object[][] calls = {
      null,
      {1},
      {'a', 2L, 3f, null},
      {(byte) 1, (short) 2, 3, 4},
      {1d, 2, 3, 4},
      {null, 2, 3, 4},
      {1, 2, 3, "4"},
      {"1", 2, 3, 4}
    };
    for (Object[] arguments : calls) show(() -> widen.invoke(null, arguments));
    Method charAt = CharSequence.class.getMethod("charAt", int.class);
    for (Object receiver : new Object[] {"text", "", 1}) show(() -> charAt.invoke(receiver, 1));
    show(() -> Abstract.class.getConstructor().newInstance());
    show(() -> Circle.class.getDeclaredConstructor(double.class).newInstance(2));
    show(
        () ->
            MethodHandle.class
                .getMethod("invokeExact", Object[].class)
                .invoke(MethodHandles.zero(int.class), (Object) new Object[0]));
  }

  static void threads() throws InterruptedException {
    Thread self = Thread.currentThread();
    System.out.println(
        self + " " + self.getThreadGroup().getParent() + " " + self.getThreadGroup().activeCount());
    show(() -> Thread.holdsLock(null));
    self.interrupt();
    show(
        () -> {
          Thread.sleep(0);
          return "slept";
        });
    LockSupport.parkNanos(1);
    LockSupport.parkUntil(0);
    LockSupport.parkUntil(Long.MIN_VALUE);
    LockSupport.unpark(new Thread());

    Thread failing =
        new Thread(
            () -> {
              throw new IllegalStateException();
            });
    failing.setUncaughtExceptionHandler(
        (_, e) -> {
          throw new AssertionError(e);
        });
    failing.start();
    failing.join();
    System.out.println(failing.getState() + " " + failing.getThreadGroup());

    new Thread(
            () ->
                show(
                    () -> {
                      self.join();
                      return "main is " + self.getState();
                    }))
        .start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> System.out.println("at shutdown, main is alive: " + self.isAlive())));
  }

  static void callers() throws Throwable {
    show(() -> MethodHandles.class.getMethod("lookup").invoke(null));
    MethodHandle forName =
        MethodHandles.lookup()
            .findStatic(Class.class, "forName", MethodType.methodType(Class.class, String.class));
    System.out.println(forName.invoke("VmCorners$Circle"));
  }

  static void show(Callable<?> action) {
    try {
      System.out.println(action.call());
    } catch (Exception e) {
      System.out.println(e + " / " + e.getCause());
    }
  }
}
