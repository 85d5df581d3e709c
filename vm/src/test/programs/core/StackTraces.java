// stress: 500

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** Which frames a trace holds, with their lines and modules, and which it hides. */
public class StackTraces {
  static class Custom extends RuntimeException {
    Custom() {
      this("custom");
    }

    Custom(String message) {
      super(message);
    }
  }

  static class Quiet extends RuntimeException {
    Quiet() {
      super("quiet", null, false, false);
    }
  }

  static class Broken {
    static int value = Integer.parseInt("x");
  }

  static class Built {
    final Throwable trace = new Throwable("in a constructor");
  }

  interface Greeter {
    default void greet() {
      throw new Custom();
    }
  }

  public static Object thrower() {
    throw new Custom();
  }

  static Throwable deep(int depth) {
    return depth == 0 ? new Throwable() : deep(depth - 1);
  }

  static void trace(Callable<?> action) {
    try {
      action.call();
    } catch (Throwable thrown) {
      thrown.printStackTrace(System.out);
    }
  }

  public static void main(String[] args) throws Throwable {
    trace(StackTraces::thrower);
    trace(
        () -> {
          throw new Quiet();
        });
    trace(() -> Broken.value);
    trace(() -> Broken.value);
    trace(() -> List.of(1).stream().map(item -> item / args.length).toList());
    trace(() -> StackTraces.class.getMethod("thrower").invoke(null));
    trace(() -> Class.forName("absent.Type"));
    trace(
        () -> {
          System.arraycopy(args, 0, args, 0, 1);
          return null;
        });
    trace(
        () -> {
          new Greeter() {}.greet();
          return null;
        });
    trace(() -> ((Comparable) "text").compareTo(1));
    new Built().trace.printStackTrace(System.out);
    try {
      Object unused =
          MethodHandles.lookup()
              .findStatic(StackTraces.class, "thrower", MethodType.methodType(Object.class))
              .invokeExact();
    } catch (Custom thrown) {
      thrown.addSuppressed(new Error("suppressed", deep(2)));
      thrown.printStackTrace(System.out);
      System.out.println(Arrays.toString(thrown.fillInStackTrace().getStackTrace()));
    }
    System.out.println(deep(100).getStackTrace().length + " " + deep(2000).getStackTrace().length);
    for (StackTraceElement frame : Thread.currentThread().getStackTrace()) {
      System.out.println(
          Arrays.asList(
              frame.getClassLoaderName(),
              frame.getModuleName(),
              frame.getClassName(),
              frame.getMethodName(),
              frame.getFileName(),
              frame.getLineNumber(),
              frame.isNativeMethod()));
    }
  }
}
