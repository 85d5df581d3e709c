import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.LongBinaryOperator;

/** Calls whose target is a value: reflection, proxies and handles. */
public final class Dynamic {
  static final MethodHandle MIX;
  static final VarHandle TOTAL;

  static {
    try {
      MIX =
          MethodHandles.lookup()
              .findVirtual(
                  Dynamic.class, "mix", MethodType.methodType(long.class, long.class, int.class));
      TOTAL = MethodHandles.lookup().findVarHandle(Dynamic.class, "total", long.class);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  public long total;

  public long mix(long hash, int value) {
    return (hash ^ hash >>> 17) * 31 + value;
  }

  public static void main(String[] args) throws Throwable {
    Rounds.serve(
        args,
        Map.of(
            "reflection",
            Dynamic::reflection,
            "proxies",
            Dynamic::proxies,
            "constanthandles",
            Dynamic::constantHandles,
            "changinghandles",
            Dynamic::changingHandles));
  }

  static long reflection() throws ReflectiveOperationException {
    Constructor<Dynamic> constructor = Dynamic.class.getConstructor();
    Method mix = Dynamic.class.getMethod("mix", long.class, int.class);
    Field total = Dynamic.class.getField("total");
    long hash = 0;
    for (int i = 0; i < 300_000; i++) {
      Object target = constructor.newInstance();
      total.set(target, mix.invoke(target, hash, i));
      hash = total.getLong(target);
    }
    return hash;
  }

  static long proxies() {
    LongBinaryOperator real = (a, b) -> a * 31 + b;
    InvocationHandler forward = (self, method, arguments) -> method.invoke(real, arguments);
    LongBinaryOperator proxy =
        (LongBinaryOperator)
            Proxy.newProxyInstance(
                Dynamic.class.getClassLoader(), new Class<?>[] {LongBinaryOperator.class}, forward);
    long hash = 0;
    for (int i = 0; i < 500_000; i++) hash = proxy.applyAsLong(hash, i);
    return hash;
  }

  static long constantHandles() throws Throwable {
    Dynamic target = new Dynamic();
    for (int i = 0; i < 3_000_000; i++)
      TOTAL.setRelease(target, (long) MIX.invokeExact(target, (long) TOTAL.getAcquire(target), i));
    return target.total;
  }

  static final MethodHandle[] STEPS = new MethodHandle[8];

  static {
    MethodHandle bound = MIX.bindTo(new Dynamic());
    STEPS[0] = MethodHandles.insertArguments(bound, 1, 0);
    for (int i = 1; i < STEPS.length; i++)
      STEPS[i] =
          MethodHandles.filterReturnValue(MethodHandles.insertArguments(bound, 1, i), STEPS[i / 2]);
  }

  static long changingHandles() throws Throwable {
    long hash = 1;
    for (int i = 0; i < 500_000; i++) hash = (long) STEPS[i % STEPS.length].invokeExact(hash);
    return hash;
  }
}
