package dev.belljar.vm.explain;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.registry.Modules;
import java.util.Locale;

/** How names, places and sizes are written. */
public final class Words {
  private static final int MAX_LENGTH = 500;

  private Words() {}

  /** One line of bounded length that cannot steer a terminal. */
  public static String printable(String text) {
    return printable(text, MAX_LENGTH);
  }

  public static String printable(String text, int maxLength) {
    StringBuilder line = new StringBuilder();
    text.codePoints()
        .limit(maxLength)
        .forEach(
            point -> {
              switch (Character.getType(point)) {
                case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                    line.append(String.format("\\u%04x", point));
                default -> line.appendCodePoint(point);
              }
            });
    return line + (text.codePointCount(0, text.length()) > maxLength ? "..." : "");
  }

  /** As in source code: {@code byte[]}, not {@code [B}. */
  public static String nameOf(VmClass type) {
    return type.isArray() ? nameOf(type.component()) + "[]" : type.binaryName();
  }

  public static String bytes(long count) {
    if (count < 1 << 10) return count + " B";
    boolean small = count < 1 << 20;
    return String.format(
        Locale.ROOT, small ? "%.1f KiB" : "%.1f MiB", count / (double) (small ? 1 << 10 : 1 << 20));
  }

  /**
   * Whether the class is of the part of the JDK that every program is built from, arrays included.
   */
  public static boolean isBase(VmClass type) {
    return type.isArray()
        || type.isPrimitive()
        || (isJdk(type) && Modules.JAVA_BASE.equals(type.origin().imageModule()));
  }

  static boolean isJdk(VmClass type) {
    return type.elementType().isOfImage();
  }
}
