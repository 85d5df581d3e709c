import java.io.IOException;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.lang.invoke.VolatileCallSite;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Method handles built from others, and call sites that change their target. */
public class MethodHandleCombinators {
  static int add(int a, int b) {
    return a + b;
  }

  static int divide(int a, int b) {
    return a / b;
  }

  static boolean even(int value) {
    return value % 2 == 0;
  }

  static long square(long value) {
    return value * value;
  }

  static String three(Object a, long b, double c) {
    return a + "," + b + "," + c;
  }

  static int recover(ArithmeticException e, int a) {
    return -a;
  }

  static int cleanUp(Throwable thrown, int result) {
    System.out.println("cleanup " + thrown);
    return result + 1;
  }

  static MethodHandle own(String name) throws Exception {
    for (Method method : MethodHandleCombinators.class.getDeclaredMethods())
      if (method.getName().equals(name)) return MethodHandles.lookup().unreflect(method);
    throw new NoSuchMethodException(name);
  }

  static MethodHandle constant(int value) {
    return MethodHandles.constant(int.class, value);
  }

  public static void main(String[] args) throws Throwable {
    MethodHandle add = own("add"), divide = own("divide"), three = own("three");
    show(
        "insert",
        () -> MethodHandles.insertArguments(three, 1, 1L << 40, 2.5).bindTo("bound").invoke());
    show(
        "drop",
        () ->
            MethodHandles.dropArguments(add, 1, double.class, String.class).invoke(1, 0.0, "", 2));
    show(
        "permute",
        () ->
            MethodHandles.permuteArguments(
                    three,
                    MethodType.methodType(String.class, double.class, Object.class, long.class),
                    1,
                    2,
                    0)
                .invoke(1.0, "x", 2L));
    show(
        "filter",
        () -> MethodHandles.filterArguments(three, 1, own("square")).invoke("x", 1 << 20, 0));
    show("filter result", () -> MethodHandles.filterReturnValue(add, own("even")).invoke(1, 3));
    show("fold", () -> MethodHandles.foldArguments(add, constant(5)).invoke(1));
    show("collect", () -> MethodHandles.collectArguments(divide, 0, add).invoke(10, 20, 3));
    show("spread", () -> add.asSpreader(int[].class, 2).invoke(new int[] {3, 4}));
    show("spread too few", () -> add.asSpreader(Object[].class, 2).invoke(new Object[1]));
    show(
        "collector",
        () ->
            MethodHandles.identity(long[].class)
                .asCollector(long[].class, 12)
                .invoke(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
    show(
        "many arguments",
        () ->
            ((Object[])
                    MethodHandles.identity(Object[].class)
                        .asCollector(Object[].class, 200)
                        .invokeWithArguments(Collections.nCopies(200, "x")))
                .length);
    show(
        "explicit casts",
        () ->
            MethodHandles.explicitCastArguments(
                    add, MethodType.methodType(byte.class, double.class, boolean.class))
                .invoke(200.7, true));
    MethodHandle guarded = MethodHandles.guardWithTest(own("even"), divide, add);
    show("guard", () -> List.of(guarded.invoke(8, 2), guarded.invoke(7, 2)));
    show(
        "catch",
        () ->
            MethodHandles.catchException(divide, ArithmeticException.class, own("recover"))
                .invoke(6, 0));
    MethodHandle tidy = MethodHandles.tryFinally(divide, own("cleanUp"));
    show("finally", () -> tidy.invoke(6, 3));
    show("finally after a throw", () -> tidy.invoke(6, 0));
    show(
        "throw",
        () ->
            MethodHandles.throwException(int.class, IOException.class)
                .invoke(new IOException("checked")));
    show("loop", () -> MethodHandles.countedLoop(constant(100), constant(0), add).invoke());
    MethodHandle table =
        MethodHandles.tableSwitch(
            MethodHandles.identity(int.class), MethodHandles.insertArguments(add, 0, 50));
    show("switch", () -> List.of(table.invoke(0), table.invoke(9)));
    show(
        "arrays",
        () -> {
          Object array = MethodHandles.arrayConstructor(short[].class).invoke(2);
          MethodHandles.arrayElementSetter(short[].class).invoke(array, 1, (short) -5);
          return new Object[] {array, MethodHandles.arrayLength(short[].class).invoke(array)};
        });
    show(
        "zero and empty",
        () ->
            Arrays.asList(
                MethodHandles.zero(double.class).invoke(),
                MethodHandles.empty(three.type()).invoke(1, 2, 3)));
    show("invoker", () -> (int) MethodHandles.exactInvoker(add.type()).invokeExact(add, 1, 2));
    show(
        "as an interface",
        () ->
            MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class, add).applyAsInt(4, 5));
    for (CallSite site : List.of(new MutableCallSite(add), new VolatileCallSite(add))) {
      MethodHandle invoker = site.dynamicInvoker();
      long sum = 0;
      for (int i = 0; i < 30_000; i++) {
        if (i == 20_000) site.setTarget(guarded);
        sum += (int) invoker.invokeExact(i, 3);
      }
      System.out.println(sum);
    }
    SwitchPoint valid = new SwitchPoint();
    MethodHandle switched = valid.guardWithTest(constant(1), constant(2));
    show("valid", () -> switched.invoke());
    SwitchPoint.invalidateAll(new SwitchPoint[] {valid});
    show("invalidated", () -> switched.invoke());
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
