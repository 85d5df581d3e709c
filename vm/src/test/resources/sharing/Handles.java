import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;

/** The same bytes make other method handles for each value of a property. */
public class Handles {
  static final String CHOICE = System.getProperty("choice");
  static final MethodHandle STATIC;
  static final MethodHandle VIRTUAL;
  static final VarHandle FIELD;
  static final MutableCallSite SITE = new MutableCallSite(methodType(int.class, int.class));
  static final MethodHandle CHANGING = SITE.dynamicInvoker();

  int first = 1;
  int second = 2;

  static {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      STATIC = lookup.findStatic(Handles.class, CHOICE, methodType(int.class, int.class));
      VIRTUAL = lookup.findVirtual(Handles.class, CHOICE, methodType(int.class));
      FIELD = lookup.findVarHandle(Handles.class, CHOICE, int.class);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  static int first(int n) {
    return n + 1;
  }

  int first() {
    return 100;
  }

  static int second(int n) {
    return n * 3;
  }

  int second() {
    return 7;
  }

  static int all(Handles self, int n) throws Throwable {
    return (int) STATIC.invokeExact(n)
        + (int) VIRTUAL.invokeExact(self)
        + (int) FIELD.getAndAdd(self, 1)
        + (int) CHANGING.invokeExact(n);
  }

  public static void main(String[] args) throws Throwable {
    Handles self = new Handles();
    SITE.setTarget(STATIC);
    long sum = 0;
    for (int i = 0; i < 2000; i++) {
      if (i == 1500) SITE.setTarget(MethodHandles.filterReturnValue(STATIC, STATIC));
      sum += all(self, i);
    }
    System.out.println(sum + " " + self.first + " " + self.second);
  }
}
