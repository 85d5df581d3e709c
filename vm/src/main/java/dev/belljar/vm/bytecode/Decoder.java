package dev.belljar.vm.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.ExceptionHandler;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.classfile.RawCode;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Turns verified bytecode into a {@link MethodBody}. */
public final class Decoder {
  /**
   * Bounds what {@link FrameStates} can make the host hold. Real methods stay below a hundredth of
   * it.
   */
  private static final long MAX_ANALYSIS_BYTES = 64 << 20;

  private final MethodInfo method;
  private final RawCode code;
  private final Kind narrowedResult;
  private final int lockLocal;
  private final int[] pcOfBci;
  private final List<Switch> switches = new ArrayList<>();
  private int[] instructions;
  private char[] bcis;
  private int[] dynamicCalls = {};
  private int length;
  private int bci;
  private int branchCount;
  private boolean hasSubroutines;

  private Decoder(MethodInfo method, CodeAttribute attribute, Kind narrowedResult) {
    this.method = method;
    this.code = new RawCode(attribute.code());
    this.narrowedResult = narrowedResult;
    boolean locks =
        Modifier.isSynchronized(method.accessFlags()) && !method.name().equals("<clinit>");
    this.lockLocal = locks ? attribute.maxLocals() : -1;
    this.pcOfBci = new int[code.size() + 1];
    this.instructions = new int[code.size() + 8];
    this.bcis = new char[instructions.length];
  }

  /**
   * @param fromJavac whether the code can be trusted to return only values in its result's range
   */
  public static MethodBody decode(
      ConstantPool pool, MethodInfo method, Signature signature, boolean fromJavac) {
    CodeAttribute attribute = Objects.requireNonNull(method.code(), method.name());
    return new Decoder(method, attribute, fromJavac ? Kind.INT : signature.result())
        .decode(pool, attribute, signature);
  }

  /** Counts {@code invokedynamic} instructions in code that may not have been verified yet. */
  public static int countDynamicCalls(byte[] bytes) {
    RawCode code = new RawCode(bytes);
    int count = 0;
    for (int bci = 0; bci < code.size(); bci += Math.max(1, code.length(bci))) {
      if (code.byteAt(bci) == INVOKEDYNAMIC) count++;
    }
    return count;
  }

  private MethodBody decode(ConstantPool pool, CodeAttribute attribute, Signature signature) {
    if (lockLocal >= 0) {
      if (Modifier.isStatic(method.accessFlags())) add(LDC, pool.thisClassIndex());
      else add(ALOAD, 0);
      add(DUP, 0);
      add(ASTORE, lockLocal);
      add(MONITORENTER, 0);
    }
    for (; bci < code.size(); bci += code.length(bci)) {
      pcOfBci[bci] = length;
      decodeInstruction(code.opcode(bci));
    }
    pcOfBci[code.size()] = length;
    translateTargets();

    List<Handler> handlers = new ArrayList<>();
    for (ExceptionHandler each : attribute.handlers()) {
      handlers.add(
          new Handler(
              pcOfBci[each.startPc()],
              pcOfBci[each.endPc()],
              pcOfBci[each.handlerPc()],
              each.catchTypeIndex()));
    }
    if (lockLocal >= 0) {
      handlers.add(new Handler(pcOfBci[0], length, length, 0));
      bci = 0;
      unlock();
      add(ATHROW, 0);
    }
    int maxLocals = Math.max(attribute.maxLocals(), lockLocal + 1);
    int maxStack = attribute.maxStack() + 2; // Room for the instructions that decoding adds.
    if ((2L * branchCount + 3L * handlers.size()) * (maxLocals + maxStack) > MAX_ANALYSIS_BYTES
        || lockLocal >= Character.MAX_VALUE) {
      throw new LinkageFailure(
          "java/lang/LinkageError",
          "Method " + method.name() + " has too many branches and local variables");
    }
    MethodBody body =
        new MethodBody(
            pool,
            signature,
            maxLocals,
            maxStack,
            Arrays.copyOf(instructions, length),
            Arrays.copyOf(bcis, length),
            List.copyOf(handlers),
            switches.toArray(new Switch[0]),
            dynamicCalls);
    return hasSubroutines ? Subroutines.inline(body) : body;
  }

  private void decodeInstruction(int opcode) {
    switch (opcode) {
      case ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5, BIPUSH, SIPUSH ->
          add(SIPUSH, code.intConstant(bci));
      case LDC, RawCode.LDC2_W -> add(LDC, code.poolIndex(bci));
      case NEWARRAY -> add(opcode, code.byteAt(bci + 1));
      case IINC -> increment(code.local(bci), code.increment(bci));
      case TABLESWITCH, LOOKUPSWITCH -> decodeSwitch(opcode);
      case GETSTATIC,
          PUTSTATIC,
          GETFIELD,
          PUTFIELD,
          INVOKEVIRTUAL,
          INVOKESPECIAL,
          INVOKESTATIC,
          INVOKEINTERFACE,
          NEW,
          ANEWARRAY,
          CHECKCAST,
          INSTANCEOF ->
          add(opcode, code.poolIndex(bci));
      case MULTIANEWARRAY -> add(opcode, code.byteAt(bci + 3) << 16 | code.poolIndex(bci));
      case INVOKEDYNAMIC -> {
        int ordinal = dynamicCalls.length;
        dynamicCalls = Arrays.copyOf(dynamicCalls, ordinal + 1);
        dynamicCalls[ordinal] = code.poolIndex(bci);
        add(opcode, ordinal);
      }
      case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN, RETURN -> {
        if (opcode == IRETURN) narrowResult();
        if (lockLocal >= 0) unlock();
        add(opcode, 0);
      }
      default -> {
        if (RawCode.usesLocal(opcode)) add(opcode, code.local(bci));
        else add(opcode, Instruction.isBranch(opcode) ? bci + code.jumps(bci)[0] : 0);
      }
    }
  }

  private void increment(int local, int delta) {
    if (delta == (byte) delta) {
      add(IINC, delta << 16 | local);
    } else {
      add(ILOAD, local);
      add(SIPUSH, delta);
      add(IADD, 0);
      add(ISTORE, local);
    }
  }

  // JVMS 6.5, ireturn.
  private void narrowResult() {
    switch (narrowedResult) {
      case BOOLEAN -> {
        add(SIPUSH, 1);
        add(IAND, 0);
      }
      case BYTE -> add(I2B, 0);
      case CHAR -> add(I2C, 0);
      case SHORT -> add(I2S, 0);
      default -> {}
    }
  }

  private void unlock() {
    add(ALOAD, lockLocal);
    add(MONITOREXIT, 0);
  }

  private void decodeSwitch(int opcode) {
    int[] jumps = code.jumps(bci);
    int[] keys = new int[jumps.length - 1];
    int[] targets = new int[keys.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = code.switchKey(bci, i);
      targets[i] = bci + jumps[i + 1];
    }
    add(opcode, switches.size());
    switches.add(new Switch(keys, targets, bci + jumps[0]));
    branchCount += keys.length;
  }

  private void translateTargets() {
    for (int pc = 0; pc < length; pc++) {
      int opcode = Instruction.opcode(instructions[pc]);
      if (Instruction.isBranch(opcode))
        instructions[pc] = Instruction.of(opcode, pcOfBci[Instruction.operand(instructions[pc])]);
      if (Instruction.isBranch(opcode) || !Instruction.fallsThrough(opcode)) branchCount++;
      hasSubroutines |= opcode == JSR || opcode == RET;
    }
    for (int i = 0; i < switches.size(); i++) {
      Switch each = switches.get(i);
      for (int j = 0; j < each.targets().length; j++)
        each.targets()[j] = pcOfBci[each.targets()[j]];
      switches.set(i, new Switch(each.keys(), each.targets(), pcOfBci[each.defaultTarget()]));
    }
  }

  private void add(int opcode, int operand) {
    if (length == instructions.length) {
      instructions = Arrays.copyOf(instructions, 2 * length);
      bcis = Arrays.copyOf(bcis, 2 * length);
    }
    bcis[length] = (char) bci;
    instructions[length++] = Instruction.of(opcode, operand);
  }
}
