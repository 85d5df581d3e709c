// stress: 2000

import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What classes say about themselves, and calls and field access through java.lang.reflect. */
public class Reflection {
  public abstract static class Sample<T extends Comparable<T>> extends AbstractList<T>
      implements Serializable {
    protected static final long LIMIT = 7;
    private transient volatile Map<String, ? super T[]> table;

    Sample(int... sizes) throws IOException {}

    public abstract <E extends Exception> T[] convert(List<? extends T> items) throws E;

    synchronized native void special();
  }

  public static class Target {
    public static int shared = 1;
    public final String name;
    private byte small = 2;

    public Target(String name) {
      this.name = name.strip();
    }

    public double scale(long a, float b) {
      return a * b;
    }

    public static void fail() throws IOException {
      throw new IOException("checked");
    }
  }

  class Inner {}

  static List<String> sorted(Object[] members, Function<Object, String> describe) {
    return Arrays.stream(members).map(describe).sorted().toList();
  }

  public static void main(String[] args) throws Exception {
    class Local {}
    for (Class<?> type :
        List.of(
            int.class,
            void.class,
            long[][].class,
            Inner[].class,
            Sample.class,
            Inner.class,
            Local.class,
            new Object() {}.getClass(),
            Map.Entry.class,
            Thread.State.class,
            Override.class,
            Object.class)) {
      show(
          type.getName(),
          () ->
              new Object[] {
                type.toGenericString(),
                type.getSimpleName(),
                type.getCanonicalName(),
                type.descriptorString(),
                type.getModifiers(),
                type.accessFlags(),
                type.getGenericSuperclass(),
                type.getGenericInterfaces(),
                type.getDeclaringClass(),
                type.getEnclosingClass(),
                type.getEnclosingMethod(),
                type.getNestHost(),
                type.getPackageName(),
                type.getModule().getName(),
                type.isInterface(),
                type.isAnonymousClass(),
                Object.class.isAssignableFrom(type),
                type.isInstance(new Inner[0])
              });
    }
    show(
        "fields",
        () -> Arrays.stream(Sample.class.getDeclaredFields()).map(Field::toGenericString).toList());
    show(
        "methods",
        () ->
            sorted(
                Sample.class.getDeclaredMethods(), method -> ((Method) method).toGenericString()));
    show(
        "constructors",
        () ->
            new Object[] {
              Sample.class.getDeclaredConstructors(),
              Inner.class.getDeclaredConstructors()[0].getParameters()
            });
    show("public methods", () -> sorted(Target.class.getMethods(), Object::toString));
    show(
        "members",
        () ->
            List.of(
                sorted(Reflection.class.getDeclaredClasses(), Object::toString),
                sorted(Reflection.class.getNestMembers(), Object::toString)));
    for (String name :
        List.of(
            "[I", "[[LReflection$Inner;", "int", "[V", "java/lang/String", "[Labsent;", "", "["))
      show("forName " + name, () -> Class.forName(name));
    Target target = Target.class.getConstructor(String.class).newInstance(" name ");
    Method scale = Target.class.getMethod("scale", long.class, float.class);
    show("widening", () -> scale.invoke(target, 'a', (short) 2));
    show("narrowing", () -> scale.invoke(target, 1.0, 2));
    show("too few", () -> scale.invoke(target, 1));
    show("wrong receiver", () -> scale.invoke("text", 1, 2));
    show("virtual", () -> Object.class.getMethod("toString").invoke(List.of(1)));
    show("native", () -> Object.class.getMethod("getClass").invoke(target));
    show("caller sensitive", () -> MethodHandles.class.getMethod("lookup").invoke(null));
    show(
        "thrown",
        () -> {
          try {
            return Target.class.getMethod("fail").invoke(null);
          } catch (InvocationTargetException e) {
            return e.getCause();
          }
        });
    show(
        "abstract", () -> Sample.class.getDeclaredConstructor(int[].class).newInstance(new int[0]));
    show("absent", () -> Target.class.getMethod("scale", int.class));
    Field small = Target.class.getDeclaredField("small"), name = Target.class.getField("name");
    show(
        "field",
        () -> {
          small.setByte(target, (byte) -3);
          return List.of(
              small.get(target),
              small.getDouble(target),
              Target.class.getField("shared").getLong(null));
        });
    show(
        "field type",
        () -> {
          small.setInt(target, 1);
          return null;
        });
    show(
        "final",
        () -> {
          name.set(target, "new");
          return null;
        });
    show(
        "opened final",
        () -> {
          name.setAccessible(true);
          name.set(target, "new");
          return target.name;
        });
    show("closed module", () -> String.class.getDeclaredField("value").trySetAccessible());
    show(
        "new arrays",
        () ->
            new Object[] {
              Array.newInstance(char.class, 0),
              Array.newInstance(String[].class, 2, 1),
              Array.getLength(args),
              Array.getLong(new byte[] {-1}, 0),
              Array.get(new float[] {1}, 0)
            });
    show(
        "array set",
        () -> {
          double[] reals = new double[2];
          Array.set(reals, 0, 'a');
          Array.setInt(reals, 1, 3);
          return reals;
        });
    show("array narrowing", () -> Array.getInt(new long[1], 0));
    show("array of void", () -> Array.newInstance(void.class, 1));
    show("negative array", () -> Array.newInstance(int.class, -1));
    show("no array", () -> Array.getLength("text"));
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
