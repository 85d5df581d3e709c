package dev.belljar.vm.compiler.support;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.fuel.Prices;

/**
 * How compiled code counts. A test that fails has changed nothing, and the interpreter repeats it.
 */
public final class FuelCalls {
  private FuelCalls() {}

  public static void spend(ThreadContext thread, int price) {
    thread.fuel -= price;
  }

  public static boolean trySpend(ThreadContext thread, int price) {
    if (thread.fuel <= 0) return false;
    thread.fuel -= price;
    return true;
  }

  public static boolean tryDescend(ThreadContext thread, int price, int weight) {
    if (thread.fuel <= 0 || thread.stackRoom < weight) return false;
    thread.fuel -= price;
    thread.stackRoom -= weight;
    return true;
  }

  public static void ascend(ThreadContext thread, int weight) {
    thread.stackRoom += weight;
  }

  public static void spendOnElements(ThreadContext thread, int count) {
    Prices.spendOnElements(thread, count);
  }

  public static int stackRoom(ThreadContext thread) {
    return thread.stackRoom;
  }

  public static void setStackRoom(ThreadContext thread, int room) {
    thread.stackRoom = room;
  }
}
