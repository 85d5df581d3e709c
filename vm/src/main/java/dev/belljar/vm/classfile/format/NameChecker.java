package dev.belljar.vm.classfile.format;

import static dev.belljar.vm.classfile.format.FormatReader.plainError;
import static org.objectweb.asm.Opcodes.V1_5;

import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.classfile.LinkageFailure;

/**
 * Checks names (JVMS 4.2) and descriptors (JVMS 4.3). Before Java 5 a name had to be a Java
 * identifier; since then it only has to avoid a few separators.
 */
final class NameChecker {
  private static final int MAX_DIMENSIONS = 255;
  private static final int MALFORMED = -1;

  private enum Kind {
    CLASS,
    FIELD,
    METHOD
  }

  private final FormatReader reader;
  private final ConstantPool pool;
  private final boolean identifiersOnly;

  /**
   * For each Utf8 entry, the checks it has passed. Without this, many uses of one long text would
   * take time quadratic in the file's size.
   */
  private final byte[] passed;

  /** For each Utf8 entry that is a sound method descriptor, its parameter slots plus one. */
  private final int[] parameterSlots;

  NameChecker(FormatReader reader, ConstantPool pool) {
    this.reader = reader;
    this.pool = pool;
    this.identifiersOnly = pool.majorVersion() < V1_5;
    this.passed = new byte[pool.size()];
    this.parameterSlots = new int[pool.size()];
  }

  void checkClassName(int index) {
    String name = pool.utf8(index);
    if (isFirstCheck(index, Kind.CLASS.ordinal())
        && !(name.startsWith("[")
            ? endOfType(name, 0) == name.length()
            : isName(name, Kind.CLASS) && !name.endsWith("/"))) {
      throw reader.error("Illegal class name \"" + name + "\"");
    }
  }

  void checkFieldName(int index) {
    String name = pool.utf8(index);
    if (isFirstCheck(index, Kind.FIELD.ordinal()) && !isName(name, Kind.FIELD)) {
      throw plainError("Illegal field name \"" + name + "\" in class " + reader.className());
    }
  }

  void checkMethodName(int index) {
    String name = pool.utf8(index);
    if (isFirstCheck(index, Kind.METHOD.ordinal())
        && !(isName(name, Kind.METHOD) || name.equals("<init>") || name.equals("<clinit>"))) {
      throw plainError("Illegal method name \"" + name + "\" in class " + reader.className());
    }
  }

  void checkFieldDescriptor(String fieldName, int index) {
    String descriptor = pool.utf8(index);
    if (isFirstCheck(index, Kind.values().length)
        && endOfType(descriptor, 0) != descriptor.length()) {
      throw illegalDescriptor("Field", fieldName, descriptor);
    }
  }

  /** Returns the number of slots that the parameters take. */
  int checkMethodDescriptor(String methodName, int index) {
    if (parameterSlots[index] == 0) {
      String descriptor = pool.utf8(index);
      if (!isMethodDescriptor(descriptor)) {
        throw illegalDescriptor("Method", methodName, descriptor);
      }
      parameterSlots[index] = Descriptors.parameterSlots(descriptor) + 1;
    }
    return parameterSlots[index] - 1;
  }

  LinkageFailure illegalDescriptor(String what, String name, String descriptor) {
    return plainError(
        what
            + " \""
            + name
            + "\" in class "
            + reader.className()
            + " has illegal signature \""
            + descriptor
            + "\"");
  }

  private boolean isFirstCheck(int index, int check) {
    int before = passed[index];
    passed[index] = (byte) (before | 1 << check);
    return passed[index] != before;
  }

  private boolean isMethodDescriptor(String descriptor) {
    int at = descriptor.startsWith("(") ? 1 : MALFORMED;
    while (at != MALFORMED && !descriptor.startsWith(")", at)) {
      at = endOfType(descriptor, at);
    }
    return at != MALFORMED
        && (descriptor.startsWith("V", at + 1) ? at + 2 : endOfType(descriptor, at + 1))
            == descriptor.length();
  }

  private int endOfType(String descriptor, int start) {
    for (int at = start; at < descriptor.length(); at++) {
      switch (descriptor.charAt(at)) {
        case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z' -> {
          return at + 1;
        }
        case 'L' -> {
          return endOfClassType(descriptor, at + 1);
        }
        case '[' ->
            reader.require(
                at - start < MAX_DIMENSIONS, "Array type descriptor has more than 255 dimensions");
        default -> {
          return MALFORMED;
        }
      }
    }
    return MALFORMED;
  }

  private int endOfClassType(String descriptor, int nameStart) {
    int semicolon = descriptor.indexOf(';', nameStart);
    if (semicolon < 0) {
      return MALFORMED;
    }
    boolean legal = isName(descriptor, nameStart, semicolon, Kind.CLASS);
    reader.require(
        legal || identifiersOnly,
        "Class name is empty or contains illegal character in descriptor");
    return legal ? semicolon + 1 : MALFORMED;
  }

  private boolean isName(String text, Kind kind) {
    return isName(text, 0, text.length(), kind);
  }

  private boolean isName(String text, int start, int end, Kind kind) {
    return start < end
        && (identifiersOnly
            ? isIdentifier(text, start, end, kind)
            : avoidsSeparators(text, start, end, kind));
  }

  private static boolean avoidsSeparators(String text, int start, int end, Kind kind) {
    for (int at = start; at < end; at++) {
      boolean legal =
          switch (text.charAt(at)) {
            case '.', ';', '[' -> false;
            case '/' ->
                kind == Kind.CLASS && at > start && at + 1 < end && text.charAt(at + 1) != '/';
            case '<', '>' -> kind != Kind.METHOD;
            default -> true;
          };
      if (!legal) {
        return false;
      }
    }
    return true;
  }

  private static boolean isIdentifier(String text, int start, int end, Kind kind) {
    for (int at = start; at < end; at = text.offsetByCodePoints(at, 1)) {
      int c = text.codePointAt(at);
      boolean legal;
      if (c == '/') {
        legal = kind == Kind.CLASS && (at == start || text.charAt(at - 1) != '/');
      } else if (c > 0 && c < 0x80 && Character.isISOControl(c)) {
        legal = false; // The language ignores these inside an identifier, but HotSpot does not.
      } else {
        legal =
            at == start ? Character.isJavaIdentifierStart(c) : Character.isJavaIdentifierPart(c);
      }
      if (!legal) {
        return false;
      }
    }
    return true;
  }
}
