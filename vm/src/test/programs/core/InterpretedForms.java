// flags: -Djava.lang.invoke.MethodHandle.COMPILE_THRESHOLD=-1
import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;

/** The JDK interprets a lambda form that it is told not to compile, or that is too large. */
public class InterpretedForms {
  static final MethodHandle SUM = find(Long.class, "sum", long.class, long.class);
  static final MethodHandle ADD_THREE = insertArguments(SUM, 0, 3L);
  static final MethodHandle DESCRIBE = describeTwice();

  static MethodHandle find(Class<?> owner, String name, Class<?> type, Class<?>... more) {
    try {
      return lookup().findStatic(owner, name, methodType(type, type, more));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  public static String shout(String word) {
    return word + "!";
  }

  static MethodHandle describeTwice() {
    MethodHandle shout = find(InterpretedForms.class, "shout", String.class);
    return filterReturnValue(shout, shout);
  }

  public static void main(String[] args) throws Throwable {
    System.out.println(InterpretedForms.class.getMethod("shout", String.class).invoke(null, "hey"));
    long total = 0;
    int length = 0;
    for (int i = 0; i < 3000; i++) {
      total = (long) ADD_THREE.invokeExact(total);
      length += ((String) DESCRIBE.invokeExact("a")).length();
    }
    System.out.println(total + " " + length);
    MethodHandle step = SUM.asType(methodType(long.class, long.class, int.class));
    System.out.println(countedLoop(constant(int.class, 10), null, step).invoke());
    System.out.println(
        guardWithTest(zero(boolean.class), zero(float.class), constant(float.class, 2f)).invoke());
  }
}
