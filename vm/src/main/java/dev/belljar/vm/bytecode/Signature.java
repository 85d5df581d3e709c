package dev.belljar.vm.bytecode;

import java.util.Arrays;

/** The kinds of a call's arguments, receiver first, and of its result. */
public final class Signature {
  private final Kind[] arguments;
  private final Kind result;
  private final int slots;

  public Signature(String descriptor, boolean hasReceiver) {
    Kind[] kinds = new Kind[descriptor.length()];
    int count = 0;
    int total = 0;
    if (hasReceiver) {
      kinds[count++] = Kind.REFERENCE;
      total++;
    }
    int at = 1;
    while (descriptor.charAt(at) != ')') {
      Kind kind = Kind.of(descriptor.charAt(at));
      kinds[count++] = kind;
      total += kind.slots();
      while (descriptor.charAt(at) == '[') at++;
      at = descriptor.charAt(at) == 'L' ? descriptor.indexOf(';', at) + 1 : at + 1;
    }
    this.arguments = Arrays.copyOf(kinds, count);
    this.result = Kind.of(descriptor.charAt(at + 1));
    this.slots = total;
  }

  public int count() {
    return arguments.length;
  }

  public Kind argument(int index) {
    return arguments[index];
  }

  public Kind result() {
    return result;
  }

  /** Whether each argument takes one slot. */
  public boolean isNarrow() {
    return slots == arguments.length;
  }

  /** The frame slots that the arguments take. */
  public int slots() {
    return slots;
  }
}
