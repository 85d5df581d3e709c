// stress: 2000

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** StackWalker with each option, across its batches, and the stacks of other threads. */
public class StackWalking {
  static final StackWalker CLASSES =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  public static class Callee {
    public static Class<?> caller() {
      return CLASSES.getCallerClass();
    }

    public static List<String> frames(StackWalker walker) {
      return walker.walk(frames -> frames.map(Object::toString).toList());
    }
  }

  static Object descend(int depth, Supplier<?> bottom) {
    return depth == 0 ? bottom.get() : descend(depth - 1, bottom);
  }

  static void waitFor(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  public static void main(String[] args) throws Exception {
    Method frames = Callee.class.getMethod("frames", StackWalker.class);
    show("plain", () -> frames.invoke(null, StackWalker.getInstance()));
    show(
        "with reflection",
        () -> frames.invoke(null, StackWalker.getInstance(StackWalker.Option.SHOW_REFLECT_FRAMES)));
    show(
        "hidden frames exist",
        () ->
            Callee.frames(StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES))
                .toString()
                .contains("$$Lambda"));
    show(
        "details",
        () ->
            descend(
                1,
                () ->
                    CLASSES.walk(
                        all ->
                            all.map(
                                    frame ->
                                        List.of(
                                            frame.getDeclaringClass(),
                                            frame.getMethodName(),
                                            frame.getMethodType(),
                                            frame.getByteCodeIndex(),
                                            frame.getLineNumber(),
                                            frame.getFileName()))
                                .toList())));
    show("many batches", () -> descend(700, () -> CLASSES.walk(Stream::count)));
    show(
        "skip and limit",
        () ->
            descend(
                40,
                () ->
                    CLASSES.walk(
                        all ->
                            all.skip(41)
                                .limit(2)
                                .map(StackWalker.StackFrame::getMethodName)
                                .toList())));
    show(
        "walk inside a walk",
        () ->
            descend(
                20,
                () ->
                    CLASSES.walk(
                        all -> all.filter(frame -> CLASSES.walk(Stream::count) > 20).count())));
    show(
        "classes only",
        () ->
            StackWalker.getInstance(StackWalker.Option.DROP_METHOD_INFO)
                .walk(all -> all.map(StackWalker.StackFrame::getClassName).toList()));
    show("caller", Callee::caller);
    show("caller through reflection", () -> Callee.class.getMethod("caller").invoke(null));
    show(
        "caller through a handle",
        () -> MethodHandles.lookup().unreflect(Callee.class.getMethod("caller")).invoke());
    show("no permission", () -> StackWalker.getInstance().getCallerClass());
    show("escaped stream", () -> CLASSES.walk(all -> all).count());
    try {
      CLASSES.getCallerClass();
    } catch (IllegalCallerException e) {
      System.out.println(e);
    }
    CountDownLatch release = new CountDownLatch(1);
    Thread waiter = Thread.ofPlatform().start(() -> waitFor(release));
    while (LockSupport.getBlocker(waiter) == null || waiter.getState() != Thread.State.WAITING)
      Thread.sleep(1);
    show("other thread", waiter::getStackTrace);
    show("all threads", () -> Thread.getAllStackTraces().get(waiter).length);
    release.countDown();
    waiter.join();
    show("ended thread", waiter::getStackTrace);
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
