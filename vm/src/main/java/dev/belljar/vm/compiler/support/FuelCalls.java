package dev.belljar.vm.compiler.support;

import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.fuel.Prices;

/** How compiled code counts. */
public final class FuelCalls {
  private FuelCalls() {}

  public static void pay(ThreadContext thread, int fuel, int room) {
    if (fuel != 0) thread.fuel -= fuel;
    if (room != 0) thread.stackRoom -= room;
  }

  public static long fuel(ThreadContext thread) {
    return thread.fuel;
  }

  public static void setFuel(ThreadContext thread, long fuel) {
    thread.fuel = fuel;
  }

  public static boolean suffices(ThreadContext thread, long left, int fuel, int room) {
    return left > fuel && (room == 0 || thread.stackRoom >= room);
  }

  public static void spendOnElements(ThreadContext thread, int count) {
    Prices.spendOnElements(thread, count);
  }

  public static int stackRoom(ThreadContext thread, int owed) {
    return thread.stackRoom - owed;
  }

  public static void setStackRoom(ThreadContext thread, int room) {
    thread.stackRoom = room;
  }
}
