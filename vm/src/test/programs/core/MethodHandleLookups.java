// stress: 2000

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** Direct method handles of each reference kind, conversions at the call, and refused lookups. */
public class MethodHandleLookups {
  static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  static final MethodType TEXT = MethodType.methodType(String.class);

  interface Shape {
    String name();

    default String describe() {
      return "a " + name();
    }
  }

  static class Box implements Shape {
    static double scale = 1.5;
    final int fixed = 1;
    long size;

    Box(long size) {
      this.size = size;
    }

    @Override
    public String name() {
      return "box";
    }

    private String secret() {
      return "secret";
    }
  }

  static class Crate extends Box {
    Crate() {
      super(2);
    }

    @Override
    public String name() {
      return "crate";
    }

    static MethodHandle inherited() throws Exception {
      return MethodHandles.lookup().findSpecial(Box.class, "name", TEXT, Crate.class);
    }
  }

  static String mix(byte b, long j, float f, Object l, double d, char c) {
    return b + " " + j + " " + f + " " + l + " " + d + " " + c;
  }

  public static void main(String[] args) throws Throwable {
    MethodHandle mix =
        LOOKUP.findStatic(
            MethodHandleLookups.class,
            "mix",
            MethodType.methodType(
                String.class,
                byte.class,
                long.class,
                float.class,
                Object.class,
                double.class,
                char.class));
    show("exact", () -> (String) mix.invokeExact((byte) -1, 1L << 40, 2f, (Object) "l", 3.0, 'c'));
    show("converted", () -> mix.invoke(Byte.valueOf((byte) 1), 2, 3L, 4, 5f, (Object) 'c'));
    show("from a list", () -> mix.invokeWithArguments((byte) 1, 2, 3, null, 5, 'c'));
    show("inexact", () -> mix.invokeExact(1));
    show("inconvertible", () -> mix.invoke(1, 2, 3, 4, 5, 6));
    MethodHandle name = LOOKUP.findVirtual(Box.class, "name", TEXT);
    show("virtual", () -> List.of(name.invoke(new Box(1)), name.invoke(new Crate())));
    show("wrong receiver", () -> name.invoke((Object) "text"));
    show("null receiver", () -> name.invoke((Box) null));
    show("interface", () -> LOOKUP.findVirtual(Shape.class, "name", TEXT).invoke(new Crate()));
    show(
        "default through a class",
        () -> LOOKUP.findVirtual(Crate.class, "describe", TEXT).invoke(new Crate()));
    show(
        "Object's through an interface",
        () -> LOOKUP.findVirtual(Comparable.class, "toString", TEXT).invoke(7));
    show("special", () -> Crate.inherited().invoke(new Crate()));
    show("nestmate", () -> LOOKUP.bind(new Box(1), "secret", TEXT).invoke());
    Box box =
        (Box)
            LOOKUP
                .findConstructor(Box.class, MethodType.methodType(void.class, long.class))
                .invokeExact(5L);
    LOOKUP.findSetter(Box.class, "size", long.class).invokeExact(box, box.size << 32);
    LOOKUP.findStaticSetter(Box.class, "scale", double.class).invoke(4);
    show(
        "fields",
        () ->
            List.of(
                LOOKUP.findGetter(Box.class, "size", long.class).invoke(box),
                LOOKUP.findStaticGetter(Box.class, "scale", double.class).invoke()));
    show(
        "varargs",
        () ->
            LOOKUP
                .findStatic(
                    Arrays.class, "asList", MethodType.methodType(List.class, Object[].class))
                .invoke(1, "two", 3.0));
    show(
        "array clone",
        () ->
            LOOKUP
                .findVirtual(int[].class, "clone", MethodType.methodType(Object.class))
                .invoke(new int[] {1}));
    show(
        "caller sensitive",
        () ->
            LOOKUP
                .findStatic(
                    Class.class, "forName", MethodType.methodType(Class.class, String.class))
                .invoke("MethodHandleLookups$Box"));
    show(
        "invoke itself",
        () ->
            LOOKUP
                .findVirtual(
                    MethodHandle.class, "invoke", MethodType.methodType(Object.class, Box.class))
                .invoke(name, box));
    show(
        "reveal",
        () -> List.of(LOOKUP.revealDirect(name), MethodHandles.reflectAs(Method.class, name), mix));
    show("unreflect", () -> LOOKUP.unreflect(String.class.getMethod("length")).invoke("four"));
    show("no method", () -> LOOKUP.findVirtual(Box.class, "absent", TEXT));
    show("no field", () -> LOOKUP.findGetter(Box.class, "size", int.class));
    show("not static", () -> LOOKUP.findStatic(Box.class, "name", TEXT));
    refused(() -> LOOKUP.findSetter(Box.class, "fixed", int.class));
    refused(() -> LOOKUP.findGetter(String.class, "value", byte[].class));
    refused(() -> MethodHandles.publicLookup().findVirtual(Box.class, "name", TEXT));
    refused(() -> MethodHandles.privateLookupIn(String.class, LOOKUP));
  }

  /** These messages hold an identity hash, so only the type is printed. */
  static void refused(Callable<?> lookup) {
    try {
      System.out.println(lookup.call());
    } catch (Exception e) {
      System.out.println(e.getClass());
    }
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
