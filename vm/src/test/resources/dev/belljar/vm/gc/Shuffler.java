import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import sun.misc.Unsafe;

/** Stores and finds references in every way that has a barrier of its own. */
public class Shuffler {
  static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class);
  static final int WARM_UP = 1500;

  static Instrumentation instrumentation;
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

  /** Past the threshold from which objects start out old. */
  static final class Large implements Cloneable {
    final Object field;
    long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p;

    Large(Object field) {
      this.field = field;
    }

    Large copy() {
      try {
        return (Large) clone();
      } catch (CloneNotSupportedException e) {
        throw new AssertionError(e);
      }
    }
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

  static final Map<String, Function<Reference<Object>, Object>> FINDERS =
      Map.of(
          "get", Reference::get,
          "referent", weak -> Backdoor.UNSAFE.getObject(weak, Backdoor.REFERENT),
          "interned", _ -> fresh("interned").intern(),
          "frame", _ -> Framed.madeFor_frame());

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

  static final class Passing {}

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] args) throws Exception {
    holder = new Holder();
    for (Way way : WAYS) {
      int rounds = way.name.startsWith("long") ? 2 : WARM_UP;
      for (int i = 0; i < rounds; i++) way.set.accept(holder, i % 2 == 0 ? "warm" : null);
      if (args[0].equals("cards")) storeYoungInOld(way);
      else takeFromUnderTheMarker(way);
    }
    if (args[0].equals("cards")) {
      makeOldAroundYoung(large -> new Large(large.field));
      makeOldAroundYoung(Large::copy);
    } else {
      // In turn, so that each is compiled by itself and not only into this loop.
      Reference<Object> weak = new WeakReference<>(holder);
      for (int i = 0; i < WARM_UP; i++) for (var find : FINDERS.values()) find.apply(weak);
      FINDERS.forEach(Shuffler::findWeakly);
      findAClassThatNothingRefersTo();
      takeAndThen("thread", Shuffler::onAnotherThread);
      takeAndThen("overflow", Shuffler::beforeManyStores);
    }
    System.out.println("nothing was lost");
  }

  /**
   * Nothing reflects on this class, so only the table of interned strings has its method's name.
   */
  static final class Framed {
    static String madeFor_frame() {
      return new Throwable().getStackTrace()[0].getMethodName();
    }
  }

  /** That thread's part of the log must outlive it. */
  static void onAnotherThread(Runnable take) {
    Thread thread = new Thread(take);
    thread.start();
    while (thread.isAlive()) Thread.yield();
  }

  static void beforeManyStores(Runnable take) {
    take.run();
    for (int i = 0; i < 1000; i++) inStatic = holder;
  }

  static String fresh(String name) {
    return new StringBuilder("madeFor_").append(name).toString();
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

  /** An instance starts out old only once the thread's buffer is used up, so this makes many. */
  static void makeOldAroundYoung(Function<Large, Large> make) {
    Large[] made = new Large[WARM_UP];
    for (int round = 0; round < 2; round++) {
      collectYoung();
      Large first = new Large(fresh("large"));
      for (int i = 0; i < made.length; i++) made[i] = make.apply(first);
    }
    collectYoung();
    for (Large each : made) check("large", each.field);
  }

  static void takeAndThen(String name, Consumer<Runnable> manner) {
    holder.field = fresh(name);
    whileMarking(
        name,
        () -> {
          Object[] taken = new Object[1];
          manner.accept(
              () -> {
                taken[0] = holder.field;
                holder.field = null;
              });
          return taken[0];
        });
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
    System.gc();
    holder.field = null;
    hide(name, () -> find.apply(weak));
  }

  static void findAClassThatNothingRefersTo() throws IOException, IllegalAccessException {
    try (InputStream file = Shuffler.class.getResourceAsStream("Shuffler$Passing.class")) {
      inStatic = MethodHandles.lookup().defineHiddenClass(file.readAllBytes(), false).lookupClass();
    }
    System.gc();
    inStatic = null;
    collectYoung();
    hidingPlace = instrumentation.getAllLoadedClasses();
    System.gc();
    for (Object each : hidingPlace) ((Class<?>) each).getName();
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

  /** A canary that is promoted onto a dirty card keeps its referent, so there may be several. */
  static void collectYoung() {
    while (true) {
      Reference<Object> canary = new WeakReference<>(new Object());
      for (int i = 0; i < 20_000; i++) {
        garbage = new byte[100];
        if (canary.refersTo(null)) return;
      }
    }
  }
}
