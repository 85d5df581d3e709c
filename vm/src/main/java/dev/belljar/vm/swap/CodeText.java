package dev.belljar.vm.swap;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Decoder;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.MethodInfo;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.regex.Pattern;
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
    String name = unnumbered(type.name());
    return Stream.of("L" + name + ";", ":" + name + ".", ":" + name + " ").anyMatch(text::contains);
  }

  /** The same wherever in its method the range lies. */
  static String of(ClassFile file, MethodBody body, int start, int end) {
    StringBuilder code = new StringBuilder();
    for (int pc = start; pc < end; pc++) {
      int opcode = body.opcode(pc);
      boolean usesPool =
          opcode == LDC
              || (opcode >= GETSTATIC && opcode <= NEW)
              || opcode == ANEWARRAY
              || opcode == CHECKCAST
              || opcode == INSTANCEOF;
      code.append(
              usesPool
                  ? opcode + ofConstant(file, body.poolIndex(pc))
                  : body.instruction(pc)
                      - (Instruction.isBranch(opcode) ? Instruction.of(0, start) : 0))
          .append(' ');
      if (opcode == INVOKEDYNAMIC)
        for (int argument : argumentsOf(file, body.poolIndex(pc)))
          code.append(ofConstant(file, argument));
    }
    return unnumbered(code.toString());
  }
}
