// flags: -Xmx32m -Xmn1m -XX:MaxTenuringThreshold=2 -XX:SurvivorRatio=4
// stress: 5000
// Every way of storing a young object into an old one keeps it alive through minor collections.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;

public class OldToYoung {
  interface Store {
    void accept(Object value) throws Throwable;
  }

  interface Load {
    Object get() throws Throwable;
  }

  record Slot(Store store, Load load) {}

  static Object staticField;
  static Object garbage;
  Object field;
  volatile Object volatileField;

  public static void main(String[] args) throws Throwable {
    OldToYoung holder = new OldToYoung();
    Object[] array = new Object[5000];
    Object[] large = new Object[400_000];
    AtomicReferenceArray<Object> atomic = new AtomicReferenceArray<>(1000);
    VarHandle variable =
        MethodHandles.lookup().findVarHandle(OldToYoung.class, "field", Object.class);
    MethodHandle setter =
        MethodHandles.lookup().findStaticSetter(OldToYoung.class, "staticField", Object.class);

    Map<String, Slot> slots = new LinkedHashMap<>();
    slots.put("field", new Slot(value -> holder.field = value, () -> holder.field));
    slots.put(
        "volatile", new Slot(value -> holder.volatileField = value, () -> holder.volatileField));
    slots.put("static", new Slot(value -> staticField = value, () -> staticField));
    slots.put("element", new Slot(value -> array[4999] = value, () -> array[4999]));
    slots.put("fill", new Slot(value -> Arrays.fill(array, 100, 900, value), () -> array[899]));
    slots.put(
        "arraycopy",
        new Slot(
            value -> System.arraycopy(new Object[] {null, value}, 0, array, 2047, 2),
            () -> array[2048]));
    slots.put(
        "shift",
        new Slot(
            value -> {
              array[0] = value;
              System.arraycopy(array, 0, array, 3000, 1);
              array[0] = null;
            },
            () -> array[3000]));
    slots.put(
        "large clone",
        new Slot(
            value -> {
              large[399_999] = value;
              staticField = large.clone();
              large[399_999] = null;
            },
            () -> ((Object[]) staticField)[399_999]));
    slots.put(
        "large copy",
        new Slot(
            value -> staticField = Arrays.copyOf(new Object[] {value}, 400_000),
            () -> ((Object[]) staticField)[0]));
    slots.put("Array.set", new Slot(value -> Array.set(array, 1500, value), () -> array[1500]));
    slots.put(
        "Field.set",
        new Slot(
            value -> OldToYoung.class.getDeclaredField("field").set(holder, value),
            () -> holder.field));
    slots.put(
        "compareAndSet",
        new Slot(
            value -> atomic.compareAndSet(700, atomic.get(700), value), () -> atomic.get(700)));
    slots.put(
        "exchange",
        new Slot(
            value -> atomic.compareAndExchange(300, atomic.get(300), value),
            () -> atomic.get(300)));
    slots.put("getAndSet", new Slot(value -> atomic.getAndSet(500, value), () -> atomic.get(500)));
    slots.put("release", new Slot(value -> variable.setRelease(holder, value), () -> holder.field));
    slots.put(
        "setter",
        new Slot(
            value -> {
              setter.invokeExact(value);
            },
            () -> staticField));

    for (Map.Entry<String, Slot> entry : slots.entrySet()) {
      System.gc();
      entry.getValue().store().accept(new StringBuilder(entry.getKey()));
      for (int i = 0; i < 1000; i++) garbage = new long[500];
      System.out.println(entry.getValue().load().get());
    }
  }
}
