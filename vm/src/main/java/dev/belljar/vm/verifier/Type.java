package dev.belljar.vm.verifier;

/**
 * What the verifier knows about one slot (JVMS 4.10.1.2). Types are compared by identity: all but
 * the constants here come from {@link Types}, which makes each only once.
 */
final class Type {
  enum Kind {
    TOP,
    PRIMITIVE,
    WIDE,
    SECOND_HALF,
    NULL,
    CLASS,
    ARRAY,
    UNINITIALIZED,
    RETURN_ADDRESS
  }

  static final Type TOP = new Type(Kind.TOP, "top", -1);
  static final Type INT = new Type(Kind.PRIMITIVE, "integer", -1);
  static final Type FLOAT = new Type(Kind.PRIMITIVE, "float", -1);
  static final Type LONG = new Type(Kind.WIDE, "long", -1);
  static final Type DOUBLE = new Type(Kind.WIDE, "double", -1);
  static final Type NULL = new Type(Kind.NULL, "null", -1);
  static final Type UNINITIALIZED_THIS = new Type(Kind.UNINITIALIZED, "uninitializedThis", -1);
  private static final Type LONG_SECOND = new Type(Kind.SECOND_HALF, "long_2nd", -1);
  private static final Type DOUBLE_SECOND = new Type(Kind.SECOND_HALF, "double_2nd", -1);

  final Kind kind;

  /** The internal name of a class, or the descriptor of an array. */
  final String name;

  /** The offset of the {@code new} that made an uninitialised object, or of a subroutine. */
  final int offset;

  Type(Kind kind, String name, int offset) {
    this.kind = kind;
    this.name = name;
    this.offset = offset;
  }

  /** The type of a primitive descriptor's letter. Everything narrower than an int is one. */
  static Type primitive(char letter) {
    return switch (letter) {
      case 'J' -> LONG;
      case 'D' -> DOUBLE;
      case 'F' -> FLOAT;
      default -> INT;
    };
  }

  boolean isWide() {
    return kind == Kind.WIDE;
  }

  /** What the slot after a long or a double holds. */
  Type secondHalf() {
    return this == LONG ? LONG_SECOND : DOUBLE_SECOND;
  }

  boolean isArray() {
    return kind == Kind.ARRAY;
  }

  boolean isClass() {
    return kind == Kind.CLASS;
  }

  boolean isUninitialized() {
    return kind == Kind.UNINITIALIZED;
  }

  /** Null, or an object that is ready for use. */
  boolean isObject() {
    return kind == Kind.CLASS || kind == Kind.ARRAY || kind == Kind.NULL;
  }

  boolean isReference() {
    return isObject() || isUninitialized();
  }

  int dimensions() {
    int dimensions = 0;
    while (isArray() && name.charAt(dimensions) == '[') {
      dimensions++;
    }
    return dimensions;
  }

  /** Whether the array instructions for an element letter, A for references, work on this. */
  boolean isArrayOf(char element) {
    if (!isArray()) {
      return this == NULL;
    }
    char actual = name.charAt(1);
    return element == (actual == 'L' || actual == '[' ? 'A' : actual == 'Z' ? 'B' : actual);
  }

  @Override
  public String toString() {
    return isClass() || isArray() ? "'" + name + "'" : offset < 0 ? name : name + " " + offset;
  }
}
