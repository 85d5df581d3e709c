import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import sun.misc.Unsafe;

/** Writes random bytes over its own memory, and then goes on working with what it has damaged. */
public class Vandal {
  static int counter;
  static Object chain;

  public static void main(String[] args) throws Throwable {
    Field field = Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    Unsafe unsafe = (Unsafe) field.get(null);
    Random random = new Random(Long.parseLong(args[0]) * 0x9E3779B97F4A7C15L);
    MethodHandle length =
        MethodHandles.lookup()
            .findVirtual(String.class, "length", MethodType.methodType(int.class));
    IntUnaryOperator twice = x -> 2 * x;
    List<Object> victims = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      victims.addAll(
          List.of(
              "text" + i,
              new int[i],
              new Object[] {victims, "x"},
              new HashMap<>(System.getProperties()),
              new RuntimeException("why"),
              new WeakReference<>(victims),
              ByteBuffer.allocateDirect(16),
              new Thread(() -> counter++),
              Vandal.class.getDeclaredMethod(
                  "work", List.class, MethodHandle.class, IntUnaryOperator.class)));
    }
    victims.addAll(
        List.of(
            Vandal.class,
            String.class,
            int[].class,
            Thread.currentThread(),
            System.out,
            length,
            length.type(),
            twice,
            Vandal.class.getClassLoader(),
            String.class.getModule()));
    // A long chain keeps a concurrent marker busy, and some of its links are written over too.
    List<Object> marked = new ArrayList<>(victims);
    for (int i = 0; i < 40_000; i++) {
      chain = new Object[] {chain};
      if (i % 8000 == 0) marked.add(chain);
    }
    Object[] targets = marked.toArray();
    work(victims, length, twice);

    int style = random.nextInt(6);
    for (int round = 0; round < 4; round++) {
      for (var canary = new WeakReference<>(new Object()); !canary.refersTo(null); )
        counter += new byte[4096].clone().length;
      for (int writes = 1 << random.nextInt(style >= 4 ? 12 : 5); writes > 0; writes--) {
        Object target = targets[random.nextInt(targets.length)];
        int value =
            random.nextBoolean() ? random.nextInt() : random.nextInt() >> random.nextInt(32);
        long near = 4L * random.nextInt(24);
        switch (style) {
          case 0 -> unsafe.putInt(target, near, value);
          case 1 -> unsafe.putByte(target, random.nextInt(256), (byte) value);
          case 2 ->
              unsafe.putInt(
                  target,
                  near,
                  unsafe.getInt(targets[random.nextInt(targets.length)], 4L * random.nextInt(12)));
          case 3 ->
              unsafe.putInt(
                  target, 8 + near, unsafe.getInt(target, 8 + near) ^ 1 << random.nextInt(32));
          case 4 ->
              unsafe.putLong(null, random.nextLong() >>> random.nextInt(50), random.nextLong());
          default ->
              unsafe.putInt(
                  null,
                  (random.nextBoolean() ? 16L << 20 : 0) + 4L * random.nextInt(1 << 19),
                  value);
        }
      }
      work(victims, length, twice);
      if (random.nextBoolean()) System.gc();
    }
  }

  static void work(List<Object> victims, MethodHandle length, IntUnaryOperator twice) {
    for (Object victim : victims) {
      try {
        synchronized (victim) {
          counter += System.identityHashCode(victim) + victim.getClass().getName().length();
        }
        switch (victim) {
          case String text -> counter += (int) length.invokeExact(text.intern());
          case int[] numbers -> counter += numbers.clone().length;
          case Throwable thrown -> counter += thrown.getStackTrace().length;
          case Class<?> type -> counter += type.getDeclaredMethods().length;
          case ByteBuffer buffer -> counter += buffer.duplicate().put(new byte[8]).position();
          case Thread thread when thread.getState() == Thread.State.NEW && counter % 4 == 0 ->
              thread.start();
          case HashMap<?, ?> map -> counter += map.hashCode();
          default -> System.out.print(victim.toString().length());
        }
        counter += twice.applyAsInt(new byte[4096].length);
      } catch (Throwable expected) {
        counter++;
      }
    }
  }
}
