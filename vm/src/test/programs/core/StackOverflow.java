// flags: -Xss512k

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Overflow through each kind of call can be caught, releases locks, and can happen again. */
public class StackOverflow {
  static final Object LOCK = new Object();
  static int depth;
  static int unwound;

  static class Endless {
    final Endless next = new Endless();
  }

  static int plain(int n) {
    depth++;
    return plain(n + 1) + 1;
  }

  static long wide(long a, double b, long c, double d, Object e, long f) {
    depth++;
    return wide(f, d, a, b, e, c) + a + c + f + (long) (b * d);
  }

  static void locked() {
    synchronized (LOCK) {
      depth++;
      locked();
    }
  }

  static void counted() {
    depth++;
    try {
      counted();
    } finally {
      unwound++;
    }
  }

  public static void reflective(Method self) throws Throwable {
    depth++;
    try {
      self.invoke(null, self);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  static void handled(MethodHandle self) throws Throwable {
    depth++;
    self.invokeExact(self);
  }

  interface Recursion {
    void run() throws Throwable;
  }

  static void overflow(String label, Recursion recursion) throws Throwable {
    depth = 0;
    try {
      recursion.run();
    } catch (StackOverflowError e) {
      System.out.println(label + ": " + e + " " + (depth > 100) + " " + e.getStackTrace().length);
    }
  }

  public static void main(String[] args) throws Throwable {
    for (int round = 0; round < 3; round++) {
      overflow("plain", () -> plain(0));
      overflow("wide", () -> wide(1, 2, 3, 4, args, 5));
      overflow("locked", StackOverflow::locked);
      System.out.println(Thread.holdsLock(LOCK));
    }
    overflow("finally", StackOverflow::counted);
    System.out.println(depth == unwound);
    overflow("constructor", Endless::new);
    List<Object> cycle = new ArrayList<>();
    cycle.add(List.of(cycle));
    overflow("library", cycle::hashCode);
    MethodHandle handle =
        MethodHandles.lookup()
            .findStatic(
                StackOverflow.class,
                "handled",
                MethodType.methodType(void.class, MethodHandle.class));
    overflow("method handle", () -> handled(handle));
    Method method = StackOverflow.class.getMethod("reflective", Method.class);
    try {
      reflective(method);
    } catch (StackOverflowError e) {
      System.out.println("reflection");
    }
    Thread.ofPlatform()
        .uncaughtExceptionHandler((thread, thrown) -> System.out.println("uncaught " + thrown))
        .start(() -> plain(0))
        .join();
  }
}
