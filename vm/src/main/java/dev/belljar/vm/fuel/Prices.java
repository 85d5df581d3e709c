package dev.belljar.vm.fuel;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmMethod;
import java.util.Set;

/** What work costs that grows with a guest's value. docs/fuel.md lists these prices. */
public final class Prices {
  private static final int ELEMENTS_SHIFT = 3;
  private static final int FRAME = 20;
  private static final int COLLECTION = 1_000_000;

  /**
   * Short methods of the JDK that compiled code does without, and what those call unless they
   * throw. None has a loop.
   */
  private static final Set<String> FREE =
      Set.of(
          "java/lang/Object.<init>()V",
          "java/lang/Number.<init>()V",
          "java/lang/Integer.<init>(I)V",
          "java/lang/Integer.valueOf(I)Ljava/lang/Integer;",
          "java/lang/Long.<init>(J)V",
          "java/lang/Long.valueOf(J)Ljava/lang/Long;",
          "java/lang/Class.cast(Ljava/lang/Object;)Ljava/lang/Object;",
          "java/lang/StringUTF16.getChar([BI)C",
          "java/lang/StringUTF16.putChar([BII)V",
          "java/lang/StringUTF16.length([B)I",
          "java/lang/ref/Reference.reachabilityFence(Ljava/lang/Object;)V",
          "jdk/internal/util/Preconditions.checkIndex(IILjava/util/function/BiFunction;)I");

  private Prices() {}

  /** Whether the method costs only its call, as a native does. */
  public static boolean isFree(VmMethod method) {
    return method.holder().isOfImage()
        && FREE.contains(method.holder().name() + "." + method.name() + method.descriptor());
  }

  public static long ofElements(long count) {
    return count < 0 ? 0 : count >> ELEMENTS_SHIFT;
  }

  /**
   * For making, copying, reading or writing so many elements or bytes. A negative count costs
   * nothing.
   */
  public static void spendOnElements(ThreadContext thread, long count) {
    thread.fuel -= ofElements(count);
  }

  /** For so many arrays of one length within a multidimensional array. None is free. */
  public static void spendOnDimension(ThreadContext thread, int arrays, int length) {
    thread.fuel -= arrays * (1L + (length >> ELEMENTS_SHIFT));
  }

  public static void spendOnSorting(ThreadContext thread, int count) {
    thread.fuel -= (long) count * (Integer.SIZE - Integer.numberOfLeadingZeros(count));
  }

  /** For multiplying numbers with so many digits of 32 bits. */
  public static void spendOnProduct(ThreadContext thread, int digits, int otherDigits) {
    thread.fuel -= (digits + 1L) * (otherDigits + 1L);
  }

  /** For compressing, hashing or parsing so many bytes. */
  public static void spendOnBytes(ThreadContext thread, long count) {
    thread.fuel -= Math.max(0, count);
  }

  public static void spendOnFrames(ThreadContext thread, int count) {
    thread.fuel -= (long) count * FRAME;
  }

  public static void spendOnCollection(ThreadContext thread) {
    thread.fuel -= COLLECTION;
  }
}
