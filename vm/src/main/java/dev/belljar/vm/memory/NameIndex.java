package dev.belljar.vm.memory;

import java.util.HashMap;
import java.util.Map;

/**
 * An immutable map from names to positive numbers. It is a few flat arrays, so reading one from a
 * snapshot takes no work for each entry.
 */
public final class NameIndex {
  public static final NameIndex EMPTY = of(Map.of());

  // A slot is three ints. One whose value is zero is free.
  private static final int START = 0;
  private static final int END = 1;
  private static final int VALUE = 2;
  private static final int SLOT = 3;

  private final String names;
  private final int[] slots;

  private NameIndex(String names, int[] slots) {
    this.names = names;
    this.slots = slots;
  }

  public static NameIndex of(Map<String, Integer> entries) {
    StringBuilder names = new StringBuilder();
    int[] slots = new int[SLOT * (entries.size() * 3 / 2 + 1)];
    for (Map.Entry<String, Integer> entry : entries.entrySet()) {
      int at = firstSlot(entry.getKey(), slots);
      while (slots[at + VALUE] != 0) at = (at + SLOT) % slots.length;
      slots[at + START] = names.length();
      slots[at + END] = names.append(entry.getKey()).length();
      slots[at + VALUE] = entry.getValue();
    }
    return new NameIndex(names.toString(), slots);
  }

  private static int firstSlot(String name, int[] slots) {
    return SLOT * ((name.hashCode() * 0x9E3779B1 >>> 1) % (slots.length / SLOT));
  }

  /** Zero if the name is absent. */
  public int get(String name) {
    for (int at = firstSlot(name, slots); slots[at + VALUE] != 0; at = (at + SLOT) % slots.length) {
      int start = slots[at + START];
      if (slots[at + END] - start == name.length() && names.startsWith(name, start))
        return slots[at + VALUE];
    }
    return 0;
  }

  /** A mutable copy. */
  public Map<String, Integer> toMap() {
    Map<String, Integer> entries = new HashMap<>();
    for (int at = 0; at < slots.length; at += SLOT) {
      if (slots[at + VALUE] != 0)
        entries.put(names.substring(slots[at + START], slots[at + END]), slots[at + VALUE]);
    }
    return entries;
  }

  public void writeTo(ImageWriter out) {
    out.writeString(names);
    out.writeInts(slots);
  }

  public static NameIndex readFrom(ImageReader in) {
    return new NameIndex(in.readString(), in.readInts());
  }
}
