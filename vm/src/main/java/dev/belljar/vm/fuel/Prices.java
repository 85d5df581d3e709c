package dev.belljar.vm.fuel;

import dev.belljar.vm.classes.ThreadContext;

/** What work costs that grows with a guest's value. docs/fuel.md lists these prices. */
public final class Prices {
  private static final int ELEMENTS_SHIFT = 3;
  private static final int FRAME = 20;
  private static final int COLLECTION = 1_000_000;

  private Prices() {}

  /** For making, copying or filling so many elements or bytes. A negative count costs nothing. */
  public static void spendOnElements(ThreadContext thread, long count) {
    thread.fuel -= Math.max(0, count) >> ELEMENTS_SHIFT;
  }

  /** For reading, writing, checking, compressing or parsing so many bytes. */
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
