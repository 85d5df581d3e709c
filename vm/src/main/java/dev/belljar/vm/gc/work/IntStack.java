package dev.belljar.vm.gc.work;

import java.util.Arrays;

/** A growing stack of references or indices. */
public final class IntStack {
  private int[] values = new int[16];
  private int size;

  public void push(int value) {
    if (size == values.length) grow();
    values[size++] = value;
  }

  private void grow() {
    values = Arrays.copyOf(values, size + size / 2);
  }

  public int pop() {
    return values[--size];
  }

  /** Counts from the bottom. */
  public int get(int index) {
    return values[index];
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }
}
