// compiled: sum
// stress: 200
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;

/** Call sites are relinked, and their tests turn out anew, under code that has folded them. */
public class ChangingCallSites {
  static final MutableCallSite SITE =
      new MutableCallSite(MethodType.methodType(int.class, int.class));
  static final MethodHandle INVOKER = SITE.dynamicInvoker();
  static final MethodHandle ADD = find("add", int.class, int.class, int.class);
  static final MethodHandle BELOW = find("below", boolean.class, int.class, int.class);

  static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
    try {
      return MethodHandles.lookup()
          .findStatic(ChangingCallSites.class, name, MethodType.methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  static int add(int a, int b) {
    return a + b;
  }

  static boolean below(int limit, int value) {
    return value < limit;
  }

  static MethodHandle adding(int amount) {
    return MethodHandles.insertArguments(ADD, 0, amount);
  }

  static long sum(int count, int at, Runnable change) throws Throwable {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      if (i == at) change.run();
      sum = sum * 3 + (int) INVOKER.invokeExact(i);
    }
    return sum;
  }

  public static void main(String[] args) throws Throwable {
    // Handles of one shape, which only their identity tells apart.
    SITE.setTarget(adding(0));
    for (int round = 1; round < 14; round++) {
      MethodHandle next = adding(round);
      System.out.println(sum(6000, 5000, () -> SITE.setTarget(next)));
      if (round != 2) continue;
      System.gc();
      SwitchPoint point = new SwitchPoint();
      MethodHandle tested =
          MethodHandles.guardWithTest(
              MethodHandles.insertArguments(BELOW, 0, 50_000), adding(7), adding(-7));
      SITE.setTarget(point.guardWithTest(tested, adding(100)));
      System.out.println(
          sum(60_000, 55_000, () -> SwitchPoint.invalidateAll(new SwitchPoint[] {point})));
    }
  }
}
