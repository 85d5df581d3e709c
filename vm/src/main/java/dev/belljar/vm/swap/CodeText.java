package dev.belljar.vm.swap;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Decoder;
import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.bytecode.Switch;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.MethodInfo;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spells out code and constants, so that those of two class files can be compared. */
public final class CodeText {
  private static final Pattern NUMBER = Pattern.compile("(?<=\\$)\\d+");

  private CodeText() {}

  /** Whether two versions of a method do the same, at the same offsets. */
  public static boolean areEquivalent(VmMethod one, VmMethod other) {
    var first = one.info().code();
    var second = other.info().code();
    if (first == null || second == null) return first == second;
    return first.codeLength() == second.codeLength()
        && of(one.source().file(), one.info()).equals(of(other.source().file(), other.info()));
  }

  /** Without the numbers that javac gives to lambdas and to local and anonymous classes. */
  static String unnumbered(String text) {
    return NUMBER.matcher(text).replaceAll("");
  }

  /** A dynamic entry is given by its name and type alone. */
  static String ofConstant(ClassFile file, int index) {
    ConstantPool pool = file.pool();
    int tag = pool.tag(index);
    return tag
        + ":"
        + switch (tag) {
          case ConstantPool.INTEGER, ConstantPool.FLOAT -> pool.intBits(index);
          case ConstantPool.LONG, ConstantPool.DOUBLE -> pool.longBits(index);
          case ConstantPool.CLASS, ConstantPool.STRING, ConstantPool.METHOD_TYPE ->
              pool.string(index);
          case ConstantPool.METHOD_HANDLE ->
              pool.referenceKind(index) + ofConstant(file, pool.referenceIndex(index));
          case ConstantPool.DYNAMIC, ConstantPool.INVOKE_DYNAMIC ->
              pool.memberName(index) + pool.memberDescriptor(index);
          default ->
              pool.className(pool.memberClassIndex(index))
                  + "."
                  + pool.memberName(index)
                  + pool.memberDescriptor(index);
        };
  }

  /** The pool indices of the static arguments of a dynamic entry. */
  static List<Integer> argumentsOf(ClassFile file, int index) {
    return file.attributes()
        .bootstrapMethods()
        .get(file.pool().bootstrapIndex(index))
        .argumentIndices();
  }

  /** The code has not been verified yet, so this may throw any runtime exception. */
  static MethodBody decode(ClassFile file, MethodInfo method) {
    return Decoder.decode(
        file.pool(),
        method,
        new Signature(method.descriptor(), !Modifier.isStatic(method.accessFlags())),
        false);
  }

  /** Empty for code that verification is going to reject. */
  static String of(ClassFile file, MethodInfo method) {
    try {
      MethodBody body = decode(file, method);
      return of(file, body, 0, body.length());
    } catch (RuntimeException malformed) {
      return "";
    }
  }

  /** With its descriptor. */
  static String of(VmMethod method) {
    return method.descriptor() + of(method.source().file(), method.info());
  }

  /** Whether a text has the class as a constant, as the owner of a member, or in a descriptor. */
  static boolean names(String text, VmClass type) {
    String name = type.name();
    return Stream.of("L" + name + ";", ":" + name + ".", ":" + name + " ").anyMatch(text::contains);
  }

  /** The same wherever in its method the range lies, and however many arguments that has. */
  static String of(ClassFile file, MethodBody body, int start, int end) {
    StringBuilder code = new StringBuilder();
    for (int pc = start; pc < end; pc++)
      code.append(body.opcode(pc)).append('/').append(operandAt(file, body, pc)).append(' ');
    for (Handler each : body.handlers()) {
      if (each.start() < start || each.start() >= end) continue;
      code.append(List.of(each.start() - start, each.end() - start, each.target() - start));
      if (each.catchTypeIndex() != 0)
        code.append(ofConstant(file, each.catchTypeIndex())).append(' ');
    }
    return code.toString();
  }

  private static String operandAt(ClassFile file, MethodBody body, int pc) {
    int opcode = body.opcode(pc);
    int instruction = body.instruction(pc);
    if (opcode == INVOKEDYNAMIC)
      return Stream.concat(
              Stream.of(body.poolIndex(pc)), argumentsOf(file, body.poolIndex(pc)).stream())
          .map(index -> ofConstant(file, index))
          .collect(Collectors.joining(" "));
    if (opcode == LDC
        || (opcode >= GETSTATIC && opcode <= NEW)
        || opcode == ANEWARRAY
        || opcode == MULTIANEWARRAY
        || opcode == CHECKCAST
        || opcode == INSTANCEOF)
      return Instruction.dimensions(instruction) + "/" + ofConstant(file, body.poolIndex(pc));
    if (Instruction.isSwitch(opcode)) {
      Switch cases = body.switchAt(pc);
      return Arrays.toString(cases.keys())
          + Arrays.stream(cases.targets()).mapToObj(target -> target - pc).toList()
          + (cases.defaultTarget() - pc);
    }
    int local = variableAt(body, pc) - body.signature().slots();
    if (local >= 0) return "local" + local + "/" + Instruction.increment(instruction);
    return String.valueOf(
        Instruction.operand(instruction) - (Instruction.isBranch(opcode) ? pc : 0));
  }

  /** The local variable that an instruction uses, or -1. */
  static int variableAt(MethodBody body, int pc) {
    int opcode = body.opcode(pc);
    boolean usesOne = Instruction.isLoad(opcode) || Instruction.isStore(opcode) || opcode == IINC;
    return usesOne ? Instruction.index(body.instruction(pc)) : -1;
  }
}
