package dev.belljar.vm.inspect;

import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.RawCode;
import dev.belljar.vm.verifier.Mnemonics;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;

/** Constants and instructions in words. */
final class PoolText {
  private static final List<String> TAGS =
      List.of(
          "",
          "Utf8",
          "",
          "Integer",
          "Float",
          "Long",
          "Double",
          "Class",
          "String",
          "Fieldref",
          "Methodref",
          "InterfaceMethodref",
          "NameAndType",
          "",
          "",
          "MethodHandle",
          "MethodType",
          "Dynamic",
          "InvokeDynamic");

  private PoolText() {}

  /** Empty for the second half of a long or a double. */
  static String tag(ConstantPool pool, int index) {
    return pool.tag(index) < TAGS.size() ? TAGS.get(pool.tag(index)) : "";
  }

  static String value(ConstantPool pool, int index) {
    return switch (pool.tag(index)) {
      case ConstantPool.UTF8 -> pool.utf8(index);
      case ConstantPool.INTEGER -> Integer.toString(pool.intBits(index));
      case ConstantPool.FLOAT -> Float.toString(Float.intBitsToFloat(pool.intBits(index)));
      case ConstantPool.LONG -> Long.toString(pool.longBits(index));
      case ConstantPool.DOUBLE -> Double.toString(Double.longBitsToDouble(pool.longBits(index)));
      case ConstantPool.CLASS -> pool.className(index);
      case ConstantPool.STRING -> '"' + pool.string(index) + '"';
      case ConstantPool.FIELD_REF, ConstantPool.METHOD_REF, ConstantPool.INTERFACE_METHOD_REF ->
          pool.className(pool.memberClassIndex(index)) + "." + value(pool, pool.secondIndex(index));
      case ConstantPool.NAME_AND_TYPE ->
          pool.utf8(pool.firstIndex(index)) + ":" + pool.utf8(pool.secondIndex(index));
      case ConstantPool.METHOD_HANDLE -> value(pool, pool.referenceIndex(index));
      case ConstantPool.METHOD_TYPE -> pool.methodType(index);
      case ConstantPool.DYNAMIC, ConstantPool.INVOKE_DYNAMIC ->
          value(pool, pool.secondIndex(index));
      default -> "";
    };
  }

  /** The entry that an instruction names, or zero. */
  static int operand(ConstantPool pool, RawCode code, int bci) {
    int opcode = code.opcode(bci);
    boolean namesOne =
        (opcode >= Opcodes.LDC && opcode <= RawCode.LDC2_W)
            || (opcode >= Opcodes.GETSTATIC && opcode <= Opcodes.NEW)
            || opcode == Opcodes.ANEWARRAY
            || opcode == Opcodes.CHECKCAST
            || opcode == Opcodes.INSTANCEOF
            || opcode == Opcodes.MULTIANEWARRAY;
    int index = namesOne ? code.poolIndex(bci) : 0;
    return index < pool.size() ? index : 0;
  }

  /** The offsets of the instructions, up to the first that is malformed. */
  static int[] instructions(RawCode code) {
    return IntStream.iterate(
            0,
            bci ->
                bci < code.size() && code.length(bci) > 0 && code.length(bci) <= code.size() - bci,
            bci -> bci + code.length(bci))
        .toArray();
  }

  static String instruction(ConstantPool pool, RawCode code, int bci) {
    int opcode = code.opcode(bci);
    String mnemonic = Mnemonics.of(code.isWide(bci) ? opcode : code.byteAt(bci));
    int index = operand(pool, code, bci);
    if (index != 0) return mnemonic + " " + value(pool, index);
    if (opcode == Opcodes.IINC) return mnemonic + " " + code.local(bci) + " " + code.increment(bci);
    if (code.length(bci) == 1) return mnemonic;
    if (opcode == Opcodes.BIPUSH || opcode == Opcodes.SIPUSH)
      return mnemonic + " " + code.intConstant(bci);
    if (opcode == Opcodes.NEWARRAY) return mnemonic + " " + code.byteAt(bci + 1);
    if (RawCode.usesLocal(opcode)) return mnemonic + " " + code.local(bci);
    return mnemonic
        + Arrays.stream(code.jumps(bci))
            .mapToObj(jump -> " " + (bci + jump))
            .collect(Collectors.joining());
  }
}
