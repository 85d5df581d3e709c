import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import sun.misc.Unsafe;

/** Stores and finds references in every way that has a barrier of its own. */
public class Shuffler {
  static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class);
  static final int WARM_UP = 1500;

  static Object inStatic;
  static Holder holder;
  static Object[] hidingPlace;
  static Object garbage;

  static final class Holder {
    final Object[] array = new Object[1];
    final String[] strings = new String[1];

    /** More than compiled code copies by itself. */
    final Object[] longArray = new Object[300_000];

    final List<Object> list = new ArrayList<>(List.of(""));
    Object field;
    volatile Object volatileField;
  }

  record Way(String name, Function<Holder, Object> get, BiConsumer<Holder, Object> set) {
    static Way ofElement(String name, BiConsumer<Object[], Object> set) {
      return new Way(name, h -> h.array[0], (h, x) -> set.accept(h.array, x));
    }
  }

  static final List<Way> WAYS =
      List.of(
          new Way("field", h -> h.field, (h, x) -> h.field = x),
          new Way("null", h -> h.field, Shuffler::setOrClear),
          new Way("volatile", h -> h.volatileField, (h, x) -> h.volatileField = x),
          new Way("static", _ -> inStatic, (_, x) -> inStatic = x),
          new Way("shared code", h -> h.list.get(0), (h, x) -> h.list.set(0, x)),
          new Way("checked copy", h -> h.strings[0], (h, x) -> copy(x, 1, h.strings)),
          new Way("long copy", h -> h.longArray[0], (h, x) -> copy(x, 300_000, h.longArray)),
          Way.ofElement("element", (a, x) -> a[0] = x),
          Way.ofElement("copy", (a, x) -> copy(x, 1, a)),
          Way.ofElement("reflection", (a, x) -> Array.set(a, 0, x)),
          Way.ofElement("set", (a, x) -> ELEMENT.set(a, 0, x)),
          Way.ofElement("unsafe", (a, x) -> Backdoor.UNSAFE.putObject(a, Backdoor.FIRST, x)),
          Way.ofElement("setVolatile", (a, x) -> ELEMENT.setVolatile(a, 0, x)),
          Way.ofElement("setRelease", (a, x) -> ELEMENT.setRelease(a, 0, x)),
          Way.ofElement("getAndSet", (a, x) -> ELEMENT.getAndSet(a, 0, x)),
          Way.ofElement("compareAndSet", (a, x) -> ELEMENT.compareAndSet(a, 0, a[0], x)),
          Way.ofElement("exchange", (a, x) -> ELEMENT.compareAndExchange(a, 0, a[0], x)));

  static void setOrClear(Holder into, Object value) {
    if (value == null) into.field = null;
    else into.field = value;
  }

  static void copy(Object value, int length, Object[] into) {
    Object[] from = length == 1 ? new Object[1] : Backdoor.LONG_SOURCE;
    from[0] = value;
    System.arraycopy(from, 0, into, 0, length);
    from[0] = null;
  }

  static final class Backdoor {
    static final Object[] LONG_SOURCE = new Object[300_000];
    static final long FIRST = Unsafe.ARRAY_OBJECT_BASE_OFFSET;
    static final Unsafe UNSAFE;
    static final long REFERENT;

    static {
      try {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        UNSAFE = (Unsafe) field.get(null);
        REFERENT = UNSAFE.objectFieldOffset(Reference.class.getDeclaredField("referent"));
      } catch (ReflectiveOperationException e) {
        throw new AssertionError(e);
      }
    }
  }

  public static void main(String[] args) {
    holder = new Holder();
    for (Way way : WAYS) {
      int rounds = way.name.startsWith("long") ? 2 : WARM_UP;
      for (int i = 0; i < rounds; i++) way.set.accept(holder, i % 2 == 0 ? "warm" : null);
      if (args[0].equals("cards")) storeYoungInOld(way);
      else takeFromUnderTheMarker(way);
    }
    if (args[0].equals("snapshot")) {
      findWeakly("get", Reference::get);
      findWeakly("referent", weak -> Backdoor.UNSAFE.getObject(weak, Backdoor.REFERENT));
      findWeakly("interned", _ -> fresh("interned").intern());
    }
    System.out.println("nothing was lost");
  }

  static String fresh(String name) {
    return new StringBuilder("made for ").append(name).toString();
  }

  static void check(String name, Object found) {
    if (!fresh(name).equals(found)) throw new AssertionError(name + " left " + found);
  }

  static void storeYoungInOld(Way way) {
    collectYoung();
    String value = fresh(way.name);
    way.set.accept(holder, value);
    collectYoung();
    check(way.name, way.get.apply(holder));
  }

  static void takeFromUnderTheMarker(Way way) {
    way.set.accept(holder, fresh(way.name));
    whileMarking(
        way.name,
        () -> {
          Object value = way.get.apply(holder);
          way.set.accept(holder, null);
          return value;
        });
  }

  static void findWeakly(String name, Function<Reference<Object>, Object> find) {
    holder.field = fresh(name).intern();
    Reference<Object> weak = new WeakReference<>(holder.field);
    for (int i = 0; i < WARM_UP; i++) find.apply(weak);
    System.gc();
    holder.field = null;
    hide(name, () -> find.apply(weak));
  }

  static void whileMarking(String name, Supplier<Object> take) {
    System.gc();
    hide(name, take);
  }

  /** Starts a marking, and then puts an object into a new one, which the marker never scans. */
  static void hide(String name, Supplier<Object> take) {
    collectYoung();
    hidingPlace = new Object[] {take.get()};
    System.gc();
    check(name, hidingPlace[0]);
  }

  static void collectYoung() {
    Reference<Object> canary = new WeakReference<>(new Object());
    while (!canary.refersTo(null)) garbage = new byte[2000];
  }
}
