package dev.belljar.vm.bytecode;

import java.util.Arrays;

/** The cases of a {@code tableswitch} or {@code lookupswitch}, with keys in ascending order. */
public record Switch(int[] keys, int[] targets, int defaultTarget) {
  /** The target for a key, in a switch whose keys are consecutive. */
  public int targetInTable(int key) {
    int index = key - keys[0];
    return index >= 0 && index < targets.length ? targets[index] : defaultTarget;
  }

  public int targetBySearch(int key) {
    int index = Arrays.binarySearch(keys, key);
    return index >= 0 ? targets[index] : defaultTarget;
  }
}
