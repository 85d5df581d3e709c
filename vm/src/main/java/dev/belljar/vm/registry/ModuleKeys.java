package dev.belljar.vm.registry;

import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Sets of the keys that {@link Modules} gives to modules. Each is a sorted array that is never
 * changed, so isolates share those of their snapshot.
 */
final class ModuleKeys {
  static final int[] NONE = {};

  private ModuleKeys() {}

  /** Whether the key is in the set, or in a group that is. */
  static boolean includes(int[] keys, int key) {
    return has(keys, Modules.EVERYONE)
        || has(keys, key)
        || (key < 0 && has(keys, Modules.ALL_UNNAMED));
  }

  private static boolean has(int[] keys, int key) {
    return Arrays.binarySearch(keys, key) >= 0;
  }

  static int[] with(int[] keys, int key) {
    int place = ~Arrays.binarySearch(keys, key);
    if (place < 0) return keys;
    int[] more = Arrays.copyOf(keys, keys.length + 1);
    System.arraycopy(keys, place, more, place + 1, keys.length - place);
    more[place] = key;
    return more;
  }

  static int[] without(int[] keys, IntPredicate gone) {
    int[] rest = new int[keys.length];
    int count = 0;
    for (int key : keys) if (!gone.test(key)) rest[count++] = key;
    return count == keys.length ? keys : Arrays.copyOf(rest, count);
  }
}
