import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;

/**
 * Calls one method of the JDK again and again, with sizes and addresses that no program would give.
 */
public class Extremist {
  static final int ATTEMPTS = 12;
  static final int HUGE = 24 << 20;

  static sun.misc.Unsafe unsafe;
  static Random random;
  static long raw;
  static FileDescriptor[] descriptors;
  static byte[] bytes;

  /** The arguments are a seed, and the class, name and descriptor of the method. */
  public static void main(String[] args) throws Throwable {
    Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    unsafe = (sun.misc.Unsafe) field.get(null);
    Class<?> holder = Class.forName(args[1].replace('/', '.'));
    MethodType type = MethodType.fromMethodDescriptorString(args[3], null);
    Method method = holder.getDeclaredMethod(args[2], type.parameterArray());
    // The first field of an AccessibleObject says whether access checks are off.
    unsafe.putBoolean(method, Long.getLong("override"), true);

    random = new Random(args[0].hashCode() * 31L + method.toString().hashCode());
    raw = unsafe.allocateMemory(HUGE);
    bytes = new byte[HUGE];
    descriptors =
        new FileDescriptor[] {
          new RandomAccessFile(System.getProperty("java.io.tmpdir") + "/file", "rw").getFD(),
          new FileInputStream("/dev/zero").getFD(),
          FileDescriptor.out
        };
    System.err.println("calling");
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        Object[] arguments = new Object[type.parameterCount()];
        for (int i = 0; i < arguments.length; i++) arguments[i] = extreme(type.parameterType(i));
        method.invoke(Modifier.isStatic(method.getModifiers()) ? null : extreme(holder), arguments);
      } catch (Throwable refused) {
        // Any exception will do.
      }
    }
    Runtime.getRuntime().halt(0);
  }

  static Object extreme(Class<?> type) throws Exception {
    if (type == int.class)
      return pick(Integer.MAX_VALUE, Integer.MIN_VALUE, -1, 0, 0, 3, 4, HUGE, HUGE);
    if (type == long.class)
      return pick(Long.MAX_VALUE, Long.MIN_VALUE, -1L, 0L, raw, raw, (long) HUGE, 1L << 31);
    if (type.isPrimitive())
      return type == boolean.class
          ? random.nextBoolean()
          : Array.get(Array.newInstance(type, 1), 0);
    if (type == byte[].class || type == Object.class) return pick(bytes, bytes, new byte[16]);
    if (type.isArray()) return Array.newInstance(type.componentType(), pick(0, 3, HUGE / 8));
    if (type == String.class) return "/a".repeat(pick(1, 1 << 15, 1 << 20, HUGE / 2));
    if (type == File.class)
      return new File(System.getProperty("java.io.tmpdir") + "/.".repeat(pick(1, 2000, 1 << 15)));
    if (type == Class.class) return pick(Object.class, long.class, Extremist.class, int[].class);
    if (type == FileDescriptor.class) return pick(descriptors);
    if (type == Thread.class) return Thread.currentThread();
    return Modifier.isAbstract(type.getModifiers()) ? null : unsafe.allocateInstance(type);
  }

  @SafeVarargs
  static <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
