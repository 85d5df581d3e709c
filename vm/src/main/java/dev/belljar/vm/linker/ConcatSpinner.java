package dev.belljar.vm.linker;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.loading.ClassLoading;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Writes a string concatenation. Like the JDK's, it measures the parts, allocates the result's
 * array once and fills that from the back. The usual case, where every character fits a byte, has
 * code of its own.
 */
final class ConcatSpinner {
  static final char ARGUMENT = '\1';
  static final char CONSTANT = '\2';

  private static final String HELPER = "java/lang/StringConcatHelper";
  private static final String DIGITS = "jdk/internal/util/DecimalDigits";
  private static final String TEXT = "Ljava/lang/String;";

  /** Up to this length, storing a literal's bytes is cheaper than copying them. */
  private static final int SHORT_LITERAL = 4;

  /** The longest text that is sure to fit a pool entry. */
  private static final int MAX_LITERAL = 0xffff / 3;

  /** An argument, by the descriptor under which the JDK's helpers take it. */
  private record Part(String type, int slot) {}

  private final MethodVisitor code;
  private final List<Part> parts = new ArrayList<>();

  /** The text before each argument, and that after the last. */
  private final List<String> literals;

  // Local variables.
  private final int index;
  private final int coder;
  private final int buffer;

  private ConcatSpinner(MethodVisitor code, List<String> literals, int firstFreeSlot) {
    this.code = code;
    this.literals = literals;
    this.index = firstFreeSlot;
    this.coder = firstFreeSlot + 1;
    this.buffer = firstFreeSlot + 2;
  }

  static @Nullable VmMethod plain(DynamicSite site) {
    return site.argumentCount() != 0
        ? null
        : spin(site, Collections.nCopies(Descriptors.parameters(site.descriptor()).size() + 1, ""));
  }

  static @Nullable VmMethod withConstants(DynamicSite site) {
    if (!site.has(0, ConstantPool.STRING)) return null;
    List<String> literals = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    int next = 1;
    for (char c : (site.pool().string(site.argument(0)) + ARGUMENT).toCharArray()) {
      if (c == CONSTANT) {
        if (!site.has(next, ConstantPool.STRING)) return null;
        literal.append(site.pool().string(site.argument(next++)));
      } else if (c == ARGUMENT) {
        literals.add(literal.toString());
        literal.setLength(0);
      } else {
        literal.append(c);
      }
      if (literal.length() > MAX_LITERAL) return null;
    }
    return next == site.argumentCount() ? spin(site, literals) : null;
  }

  private static @Nullable VmMethod spin(DynamicSite site, List<String> literals) {
    List<String> types = Descriptors.parameters(site.descriptor());
    if (literals.size() != types.size() + 1
        || !Descriptors.returnType(site.descriptor()).equals(TEXT)) return null;
    if (!ClassLoading.isTrusted(site.caller())) site.types(site.descriptor());
    // A trusted class cannot name the guest's classes.
    types.replaceAll(type -> type.length() == 1 || type.equals(TEXT) ? type : "Ljava/lang/Object;");
    SpunClass spun = new SpunClass(site, "$$StringConcat", List.of());
    MethodVisitor code = spun.entry("(" + String.join("", types) + ")" + TEXT);
    if (types.size() == 1
        && types.getFirst().length() == 1
        && String.join("", literals).isEmpty()) {
      SpunClass.load(code, types.getFirst(), 0);
      code.visitMethodInsn(
          INVOKESTATIC,
          SpunClass.STRING,
          "valueOf",
          "(" + widened(types.getFirst()) + ")" + TEXT,
          false);
    } else {
      new ConcatSpinner(code, literals, Descriptors.parameterSlots(site.descriptor())).write(types);
    }
    SpunClass.finish(code, TEXT);
    return spun.defineAsTrusted();
  }

  private static String widened(String type) {
    return type.equals("B") || type.equals("S") ? "I" : type;
  }

  private void write(List<String> types) {
    int slot = 0;
    for (String type : types) {
      parts.add(prepare(widened(type), slot));
      slot += Descriptors.slots(type.charAt(0));
    }
    String fixed = String.join("", literals);
    boolean narrow = StandardCharsets.ISO_8859_1.newEncoder().canEncode(fixed);
    measure(fixed.length(), narrow);
    Label wide = new Label();
    Label filled = new Label();
    if (narrow) {
      code.visitVarInsn(ILOAD, coder);
      code.visitJumpInsn(IFNE, wide);
      fillNarrow();
      code.visitJumpInsn(GOTO, filled);
    }
    code.visitLabel(wide);
    fillWide();
    code.visitLabel(filled);
    code.visitTypeInsn(NEW, SpunClass.STRING);
    code.visitInsn(DUP);
    code.visitVarInsn(ALOAD, buffer);
    code.visitVarInsn(ILOAD, coder);
    code.visitMethodInsn(INVOKESPECIAL, SpunClass.STRING, "<init>", "([BB)V", false);
  }

  /** Turns an object or a floating-point number into a string, in its own slot. */
  private Part prepare(String type, int slot) {
    if (type.length() == 1 && "ZCIJ".contains(type)) return new Part(type, slot);
    Label ready = new Label();
    SpunClass.load(code, type, slot);
    if (type.equals(TEXT)) {
      code.visitJumpInsn(IFNONNULL, ready);
      code.visitLdcInsn("null");
    } else {
      helper("stringOf", "(" + type + ")" + TEXT);
    }
    code.visitVarInsn(ASTORE, slot);
    code.visitLabel(ready);
    return new Part(TEXT, slot);
  }

  /**
   * Sets the index to the length of the result, and the coder to 1 if that needs two bytes a
   * character.
   */
  private void measure(int fixedLength, boolean narrow) {
    SpunClass.push(code, fixedLength);
    for (Part part : parts) {
      load(part);
      helper("stringSize", "(I" + part.type() + ")I");
    }
    code.visitVarInsn(ISTORE, index);
    SpunClass.push(code, narrow ? 0 : 1);
    for (Part part : parts) {
      if (!part.type().equals(TEXT) && !part.type().equals("C")) continue;
      load(part);
      if (part.type().equals(TEXT)) code.visitFieldInsn(GETFIELD, SpunClass.STRING, "coder", "B");
      else helper("stringCoder", "(C)B");
      code.visitInsn(IOR);
    }
    code.visitVarInsn(ISTORE, coder);
  }

  private void fillWide() {
    int suffixLength = literals.getLast().length();
    code.visitLdcInsn(literals.getLast());
    code.visitIincInsn(index, -suffixLength);
    code.visitVarInsn(ILOAD, index);
    code.visitVarInsn(ILOAD, coder);
    helper("newArrayWithSuffix", "(" + TEXT + "IB)[B");
    code.visitVarInsn(ASTORE, buffer);
    for (int i = parts.size() - 1; i >= 0; i--) prependByHelper(parts.get(i), literals.get(i));
  }

  private void prependByHelper(Part part, String prefix) {
    code.visitVarInsn(ILOAD, index);
    code.visitVarInsn(ILOAD, coder);
    code.visitVarInsn(ALOAD, buffer);
    load(part);
    code.visitLdcInsn(prefix);
    helper("prepend", "(IB[B" + part.type() + TEXT + ")I");
    code.visitVarInsn(ISTORE, index);
  }

  private void fillNarrow() {
    code.visitVarInsn(ILOAD, index);
    code.visitIntInsn(NEWARRAY, T_BYTE);
    code.visitVarInsn(ASTORE, buffer);
    prependLiteral(literals.getLast());
    for (int i = parts.size() - 1; i >= 0; i--) {
      Part part = parts.get(i);
      switch (part.type()) {
        case "Z" -> prependByHelper(part, "");
        case "C" -> prependByte(() -> load(part));
        case TEXT -> prependString(() -> load(part));
        default -> prependDigits(part);
      }
      prependLiteral(literals.get(i));
    }
  }

  private void prependLiteral(String literal) {
    if (literal.length() > SHORT_LITERAL) {
      prependString(() -> code.visitLdcInsn(literal));
      return;
    }
    for (int i = literal.length() - 1; i >= 0; i--) {
      char c = literal.charAt(i);
      prependByte(() -> SpunClass.push(code, c));
    }
  }

  private void prependByte(Runnable value) {
    code.visitIincInsn(index, -1);
    code.visitVarInsn(ALOAD, buffer);
    code.visitVarInsn(ILOAD, index);
    value.run();
    code.visitInsn(BASTORE);
  }

  private void prependString(Runnable string) {
    int bytes = buffer + 1;
    string.run();
    code.visitFieldInsn(GETFIELD, SpunClass.STRING, "value", "[B");
    code.visitInsn(DUP);
    code.visitVarInsn(ASTORE, bytes);
    code.visitInsn(ICONST_0);
    code.visitVarInsn(ALOAD, buffer);
    code.visitVarInsn(ILOAD, index);
    code.visitVarInsn(ALOAD, bytes);
    code.visitInsn(ARRAYLENGTH);
    code.visitInsn(ISUB);
    code.visitInsn(DUP);
    code.visitVarInsn(ISTORE, index);
    code.visitVarInsn(ALOAD, bytes);
    code.visitInsn(ARRAYLENGTH);
    code.visitMethodInsn(
        INVOKESTATIC,
        "java/lang/System",
        "arraycopy",
        "(Ljava/lang/Object;ILjava/lang/Object;II)V",
        false);
  }

  private void prependDigits(Part part) {
    load(part);
    code.visitVarInsn(ILOAD, index);
    code.visitVarInsn(ALOAD, buffer);
    code.visitMethodInsn(
        INVOKESTATIC, DIGITS, "uncheckedGetCharsLatin1", "(" + part.type() + "I[B)I", false);
    code.visitVarInsn(ISTORE, index);
  }

  private void load(Part part) {
    SpunClass.load(code, part.type(), part.slot());
  }

  private void helper(String name, String descriptor) {
    code.visitMethodInsn(INVOKESTATIC, HELPER, name, descriptor, false);
  }
}
