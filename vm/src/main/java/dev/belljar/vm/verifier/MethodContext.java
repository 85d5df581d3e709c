package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.ExceptionHandler;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.classfile.RawCode;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** What both verifiers work with while they go through one method, and how they report on it. */
final class MethodContext {
  static final int MAX_DIMENSIONS = 255;
  private static final int MAX_SLOTS_SHOWN = 64;

  /**
   * The lengths of the opcodes that HotSpot keeps for itself. Its type checker steps over them at
   * first and rejects them only when it gets there, so a fault in the method's tables comes first.
   */
  private static final String INTERNAL_LENGTHS =
      "1" + "33333333" + "333333333" + "14442433" + "00" + "231333121";

  final ClassFile classFile;
  final ConstantPool pool;
  final Types types;
  final Classes classes;
  final Budget budget;
  final MethodInfo method;
  final CodeAttribute attribute;
  final RawCode code;
  final Frame frame;

  /** Null for void. */
  final @Nullable Type resultType;

  /** The instruction under scrutiny. */
  int bci;

  private final boolean[] instructionStarts;

  MethodContext(
      ClassFile classFile,
      Types types,
      Classes classes,
      Budget budget,
      MethodInfo method,
      CodeAttribute attribute) {
    this.classFile = classFile;
    this.pool = classFile.pool();
    this.types = types;
    this.classes = classes;
    this.budget = budget;
    this.method = method;
    this.attribute = attribute;
    this.code = new RawCode(attribute.code());
    this.instructionStarts = new boolean[code.size()];
    this.frame = new Frame(Frame.EMPTY, budget);
    budget.startMethod();

    // The arguments are laid out as they were on the caller's stack.
    if (!Modifier.isStatic(method.accessFlags())) {
      frame.push(startsUninitialized() ? Type.UNINITIALIZED_THIS : types.current);
    }
    Types.Call call = types.ofCall(method.descriptor());
    for (Type parameter : call.parameters()) {
      frame.push(parameter);
    }
    frame.reset(frame.operands(), Frame.EMPTY);
    this.resultType = call.result();
  }

  boolean startsUninitialized() {
    return method.name().equals("<init>") && types.current != types.object;
  }

  /** Finds where instructions start. On failure, {@link #bci} is at the one that is malformed. */
  boolean findInstructions(boolean skipInternal) {
    while (bci < code.size()) {
      int internal = code.byteAt(bci) - RawCode.OPCODE_COUNT;
      boolean skip = skipInternal && internal >= 0 && internal < INTERNAL_LENGTHS.length();
      int length = skip ? INTERNAL_LENGTHS.charAt(internal) - '0' : code.length(bci);
      if (length == 0 || length > code.size() - bci) {
        return false;
      }
      instructionStarts[bci] = true;
      bci += length;
    }
    bci = 0;
    return true;
  }

  boolean isInstruction(long offset) {
    return offset >= 0 && offset < code.size() && instructionStarts[(int) offset];
  }

  boolean isInstructionOrEnd(int offset) {
    return offset == code.size() || isInstruction(offset);
  }

  Type caughtBy(ExceptionHandler handler) {
    return handler.catchTypeIndex() == 0
        ? types.throwable
        : types.ofClassEntry(handler.catchTypeIndex());
  }

  String mnemonic() {
    return bci < code.size() ? Mnemonics.of(code.byteAt(bci)) : "<invalid>";
  }

  /** The operand that {@code invokeinterface} must have for its descriptor. */
  boolean hasRightArgumentCount(int memberIndex) {
    int slots = 1;
    for (Type parameter : types.ofCall(pool.memberDescriptor(memberIndex)).parameters()) {
      slots += parameter.isWide() ? 2 : 1;
    }
    return code.byteAt(bci + 3) == slots;
  }

  Rejection reject(String summary) {
    return reject(summary, "Error exists in the bytecode");
  }

  /** A VerifyError laid out like HotSpot's, with the source line in place of the hex dump. */
  Rejection reject(String summary, String reason) {
    StringBuilder message = new StringBuilder(summary).append("\nException Details:");
    String location = types.current.name + "." + method.name() + method.descriptor();
    section(message, "Location", location + " @" + bci + ": " + mnemonic());
    section(message, "Reason", reason);
    int line = attribute.lineAt(bci);
    if (line >= 0) {
      String file = classFile.attributes().sourceFile();
      section(message, "Source", (file == null ? "" : file + ", ") + "line " + line);
    }
    section(
        message,
        "Current Frame",
        "locals: " + list(frame.locals()) + "\n    stack: " + list(frame.operands()));
    return new Rejection(LinkageFailure.VERIFY_ERROR, message.append('\n').toString());
  }

  /** The reason for a rejection in which one type was found and another expected. */
  static String mismatch(Type found, String place, Object expected) {
    return "Type "
        + found
        + (place.isEmpty() ? "" : " (current frame, " + place + ")")
        + " is not assignable to "
        + expected;
  }

  private static void section(StringBuilder message, String title, String text) {
    message.append("\n  ").append(title).append(":\n    ").append(text);
  }

  static String list(Type[] slots) {
    StringBuilder list = new StringBuilder("{");
    for (int i = 0; i < Math.min(slots.length, MAX_SLOTS_SHOWN); i++) {
      list.append(i == 0 ? " " : ", ").append(slots[i]);
    }
    return list.append(slots.length > MAX_SLOTS_SHOWN ? ", ... }" : " }").toString();
  }
}
