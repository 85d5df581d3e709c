package dev.belljar.vm.compiler.emit;

import dev.belljar.vm.memory.Raw;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Gets the host to compile emitted methods of more than 8,000 bytes. HotSpot would interpret them
 * for ever, many times slower than our own interpreter, unless its flag {@code
 * DontCompileHugeMethods} is off.
 *
 * <p>No API sets that flag in a running JVM. But HotSpot exports a description of its own data
 * structures for debuggers, and that leads to the flag's one byte. The byte is changed only when
 * the first such method is emitted, so most embedders' JVMs are never touched.
 */
final class HugeMethods {
  /** HotSpot's {@code HugeMethodLimit}. */
  static final int LIMIT = 8000;

  private static final String FLAG = "DontCompileHugeMethods";

  private final SymbolLookup jvm;

  @SuppressWarnings("restricted")
  private HugeMethods(Arena arena) {
    jvm = SymbolLookup.libraryLookup(System.mapLibraryName("jvm"), arena);
  }

  /** Holds the outcome, so that the host's class initialisation does the work once. */
  private static final class Once {
    static final boolean ALLOWED = turnOffFlag();
  }

  /** Returns false if the host refuses native access to Belljar, or is no HotSpot. */
  static boolean allow() {
    return Once.ALLOWED;
  }

  private static boolean turnOffFlag() {
    try (Arena arena = Arena.ofConfined()) {
      Raw.UNSAFE.putBooleanVolatile(null, new HugeMethods(arena).addressOfFlag(), false);
      return true;
    } catch (IllegalCallerException | IllegalArgumentException | NoSuchElementException refused) {
      return false;
    }
  }

  /** Searches HotSpot's array of {@code JVMFlag}s. */
  private long addressOfFlag() {
    long flag = Raw.getLong(describeField("flags", "Address"));
    long count = Raw.getLong(describeField("numFlags", "Address"));
    long size = describe("Type", null, "Size");
    long name = describeField("_name", "Offset");
    for (int i = 0; i < count; i++, flag += size)
      if (isText(flag + name, FLAG)) return Raw.getLong(flag + describeField("_addr", "Offset"));
    throw new NoSuchElementException(FLAG);
  }

  private long describeField(String field, String column) {
    return describe("Struct", field, column);
  }

  /** One column of the row for {@code JVMFlag}, or for one of its fields, in an exported table. */
  private long describe(String table, @Nullable String field, String column) {
    String entry = table + "Entry";
    long type = exported(entry + "TypeNameOffset");
    long stride = exported(entry + "ArrayStride");
    long name = field == null ? 0 : exported(entry + "FieldNameOffset");
    for (long row = exported(table + "s"); Raw.getLong(row + type) != 0; row += stride) {
      if (isText(row + type, "JVMFlag") && (field == null || isText(row + name, field)))
        return Raw.getLong(row + exported(entry + column + "Offset"));
    }
    throw new NoSuchElementException("JVMFlag::" + field);
  }

  private long exported(String name) {
    return Raw.getLong(jvm.findOrThrow("gHotSpotVM" + name).address());
  }

  /** Whether the word at the pointer leads to a C string with this text. */
  private static boolean isText(long pointer, String text) {
    long start = Raw.getLong(pointer);
    if (start == 0) return false;
    for (int i = 0; i < text.length(); i++)
      if (Raw.UNSAFE.getByte(start + i) != text.charAt(i)) return false;
    return Raw.UNSAFE.getByte(start + text.length()) == 0;
  }
}
