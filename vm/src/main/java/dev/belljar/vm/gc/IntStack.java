package dev.belljar.vm.gc;

import java.util.Arrays;

/** A growing stack of references or indices. */
final class IntStack {
  private int[] values = new int[64];
  private int size;

  void push(int value) {
    if (size == values.length) grow();
    values[size++] = value;
  }

  private void grow() {
    values = Arrays.copyOf(values, size + size / 2);
  }

  int pop() {
    return values[--size];
  }

  boolean isEmpty() {
    return size == 0;
  }
}
