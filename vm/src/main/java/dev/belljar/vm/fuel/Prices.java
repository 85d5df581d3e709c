package dev.belljar.vm.fuel;

import dev.belljar.vm.classes.ThreadContext;

/** What work costs that grows with a guest's value. docs/fuel.md lists these prices. */
public final class Prices {
  private static final int ELEMENTS_SHIFT = 3;
  private static final int FRAME = 20;
  private static final int COLLECTION = 1_000_000;

  private Prices() {}

  /**
   * For making, copying, reading or writing so many elements or bytes. A negative count costs
   * nothing.
   */
  public static void spendOnElements(ThreadContext thread, long count) {
    thread.fuel -= Math.max(0, count) >> ELEMENTS_SHIFT;
  }

  /** For so many arrays of one length within a multidimensional array. None is free. */
  public static void spendOnDimension(ThreadContext thread, int arrays, int length) {
    thread.fuel -= arrays * (1L + (length >> ELEMENTS_SHIFT));
  }

  /** For compressing or parsing so many bytes. */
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
