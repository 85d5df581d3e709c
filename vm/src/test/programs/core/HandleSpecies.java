// stress: 5000
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Every combinator of method handles, with every type of value bound into it. */
public class HandleSpecies {
  static final List<Map.Entry<Class<?>, Object>> VALUES =
      List.of(
          Map.entry(boolean.class, true),
          Map.entry(byte.class, (byte) -2),
          Map.entry(char.class, 'c'),
          Map.entry(int.class, -5),
          Map.entry(long.class, 1L << 40),
          Map.entry(float.class, 2.5f),
          Map.entry(double.class, -1e300),
          Map.entry(String.class, "text"));

  static String list(Object... values) {
    return Arrays.deepToString(values);
  }

  public static void main(String[] args) throws Throwable {
    MethodHandle list =
        lookup().findStatic(HandleSpecies.class, "list", methodType(String.class, Object[].class));
    for (var entry : VALUES) {
      Class<?> type = entry.getKey();
      Object value = entry.getValue();
      MethodHandle constant = constant(type, value);
      MethodHandle same = identity(type);
      MethodHandle first = dropArguments(same, 1, int.class);
      MethodHandle three = list.asType(methodType(String.class, type, long.class, float.class));
      MethodHandle fail =
          insertArguments(throwException(type, Exception.class), 0, new Exception());
      MethodHandle fromCase = dropArguments(constant, 0, int.class);
      MethodHandle never = dropArguments(constant(boolean.class, false), 0, type);
      Object array = arrayConstructor(type.arrayType()).invoke(2);
      arrayElementSetter(type.arrayType()).invoke(array, 1, value);
      VarHandle element = insertCoordinates(arrayElementVarHandle(type.arrayType()), 1, 1);
      System.out.println(
          list(
              type,
              constant.invoke(),
              zero(type).invoke(),
              empty(methodType(type, type)).invoke(value),
              insertArguments(same, 0, value).invoke(),
              insertArguments(three, 0, value, 7L, 0.5f).invoke(),
              collectArguments(three, 0, constant).invoke(1L, 2f),
              foldArguments(three, constant).invoke(3L, 4f),
              filterArguments(three, 0, same).invoke(value, 5L, 6f),
              filterReturnValue(constant, same).invoke(),
              permuteArguments(first, methodType(type, int.class, type), 1, 0).invoke(0, value),
              explicitCastArguments(constant, methodType(Object.class)).invoke(),
              guardWithTest(constant(boolean.class, true), constant, zero(type)).invoke(),
              catchException(fail, Exception.class, dropArguments(constant, 0, Exception.class))
                  .invoke(),
              tryFinally(constant, dropArguments(same, 0, Throwable.class)).invoke(),
              tableSwitch(empty(fromCase.type()), fromCase, fromCase).invoke(1),
              countedLoop(constant(int.class, 3), null, first).invoke(),
              countedLoop(constant(int.class, 3), constant, first).invoke(),
              whileLoop(constant, never, same).invoke(),
              doWhileLoop(null, same, never).invoke(),
              iteratedLoop(null, null, dropArguments(same, 1, Object.class)).invoke(List.of(1)),
              dropArguments(same, 0, type).asSpreader(type.arrayType(), 2).invoke(array),
              identity(type.arrayType()).asCollector(type.arrayType(), 1).invoke(value),
              exactInvoker(same.type()).invoke(same, value),
              invoker(same.type()).invoke(same, value),
              new MutableCallSite(constant).dynamicInvoker().invoke(),
              filterValue(element, same, same).get(array)));
    }

    MethodHandle sum =
        lookup().findStatic(Long.class, "sum", methodType(long.class, long.class, long.class));
    MethodHandle hot = foldArguments(sum, constant(long.class, 3L));
    long total = 0;
    for (int i = 0; i < 20_000; i++) total = (long) hot.invokeExact(total);
    System.out.println(total);
  }
}
