package dev.belljar.vm.bytecode;

import java.util.Locale;

/** What a field, an array element, an argument or a result holds (JVMS 2.2). */
public enum Kind {
  BOOLEAN('Z', 0),
  BYTE('B', 0),
  CHAR('C', 1),
  SHORT('S', 1),
  INT('I', 2),
  FLOAT('F', 2),
  LONG('J', 3),
  DOUBLE('D', 3),
  REFERENCE('L', 2),
  VOID('V', 0);

  private final char descriptor;
  private final int shift;

  Kind(char descriptor, int shift) {
    this.descriptor = descriptor;
    this.shift = shift;
  }

  /** The kind of the field descriptor that starts with this character. */
  public static Kind of(char descriptor) {
    return switch (descriptor) {
      case 'Z' -> BOOLEAN;
      case 'B' -> BYTE;
      case 'C' -> CHAR;
      case 'S' -> SHORT;
      case 'I' -> INT;
      case 'F' -> FLOAT;
      case 'J' -> LONG;
      case 'D' -> DOUBLE;
      case 'L', '[' -> REFERENCE;
      case 'V' -> VOID;
      default -> throw new IllegalArgumentException("no type starts with " + descriptor);
    };
  }

  public char descriptor() {
    return descriptor;
  }

  /** The base-2 logarithm of {@link #size}. */
  public int shift() {
    return shift;
  }

  /** Bytes in the heap. */
  public int size() {
    return 1 << shift;
  }

  /** Slots in a frame. */
  public int slots() {
    return this == VOID ? 0 : isWide() ? 2 : 1;
  }

  public boolean isWide() {
    return shift == 3;
  }

  /** The kind that this one becomes on the operand stack (JVMS 2.11.1). */
  public Kind onStack() {
    return shift < 2 && this != VOID ? INT : this;
  }

  /** The type's keyword in source code, such as {@code int}. */
  public String keyword() {
    return name().toLowerCase(Locale.ROOT);
  }
}
