package dev.belljar.vm.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.ExceptionHandler;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.MethodInfo;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Turns verified bytecode into a {@link MethodBody}. */
public final class Decoder {
  // Opcodes that ASM does not name, because it too folds them into others.
  private static final int LDC_W = 19;
  private static final int LDC2_W = 20;
  private static final int ILOAD_0 = 26;
  private static final int ALOAD_3 = 45;
  private static final int ISTORE_0 = 59;
  private static final int ASTORE_3 = 78;
  private static final int WIDE = 196;
  private static final int GOTO_W = 200;
  private static final int JSR_W = 201;

  /**
   * Bounds what {@link FrameStates} can make the host hold. Real methods stay below a hundredth of
   * it.
   */
  private static final long MAX_ANALYSIS_BYTES = 64 << 20;

  private final MethodInfo method;
  private final byte[] code;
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
    this.code = attribute.code();
    this.narrowedResult = narrowedResult;
    boolean locks =
        Modifier.isSynchronized(method.accessFlags()) && !method.name().equals("<clinit>");
    this.lockLocal = locks ? attribute.maxLocals() : -1;
    this.pcOfBci = new int[code.length + 1];
    this.instructions = new int[code.length + 8];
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
  public static int countDynamicCalls(byte[] code) {
    int count = 0;
    for (long bci = 0; bci < code.length; bci += Math.max(1, lengthAt(code, (int) bci))) {
      if (code[(int) bci] == (byte) INVOKEDYNAMIC) count++;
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
    for (; bci < code.length; bci += (int) lengthAt(code, bci)) {
      pcOfBci[bci] = length;
      decodeInstruction(code[bci] & 0xff);
    }
    pcOfBci[code.length] = length;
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
      case ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 ->
          add(SIPUSH, opcode - ICONST_0);
      case BIPUSH -> add(SIPUSH, code[bci + 1]);
      case SIPUSH -> add(SIPUSH, (short) u2(bci + 1));
      case LDC_W, LDC2_W -> add(LDC, u2(bci + 1));
      case LDC,
          ILOAD,
          LLOAD,
          FLOAD,
          DLOAD,
          ALOAD,
          ISTORE,
          LSTORE,
          FSTORE,
          DSTORE,
          ASTORE,
          RET,
          NEWARRAY ->
          add(opcode, code[bci + 1] & 0xff);
      case IINC -> increment(code[bci + 1] & 0xff, code[bci + 2]);
      case WIDE -> {
        int widened = code[bci + 1] & 0xff;
        if (widened == IINC) increment(u2(bci + 2), (short) u2(bci + 4));
        else add(widened, u2(bci + 2));
      }
      case GOTO_W, JSR_W -> add(opcode == GOTO_W ? GOTO : JSR, bci + s4(code, bci + 1));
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
          add(opcode, u2(bci + 1));
      case MULTIANEWARRAY -> add(opcode, code[bci + 3] << 16 | u2(bci + 1));
      case INVOKEDYNAMIC -> {
        int ordinal = dynamicCalls.length;
        dynamicCalls = Arrays.copyOf(dynamicCalls, ordinal + 1);
        dynamicCalls[ordinal] = u2(bci + 1);
        add(opcode, ordinal);
      }
      case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN, RETURN -> {
        if (opcode == IRETURN) narrowResult();
        if (lockLocal >= 0) unlock();
        add(opcode, 0);
      }
      default -> {
        if (opcode >= ILOAD_0 && opcode <= ALOAD_3)
          add(ILOAD + (opcode - ILOAD_0) / 4, (opcode - ILOAD_0) % 4);
        else if (opcode >= ISTORE_0 && opcode <= ASTORE_3)
          add(ISTORE + (opcode - ISTORE_0) / 4, (opcode - ISTORE_0) % 4);
        else add(opcode, Instruction.isBranch(opcode) ? bci + (short) u2(bci + 1) : 0);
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
    int table = (bci + 4) & -4;
    int low = s4(code, table + 4);
    int count = opcode == TABLESWITCH ? s4(code, table + 8) - low + 1 : low;
    int[] keys = new int[count];
    int[] targets = new int[count];
    for (int i = 0; i < count; i++) {
      keys[i] = opcode == TABLESWITCH ? low + i : s4(code, table + 8 + 8 * i);
      targets[i] = bci + s4(code, table + 12 + (opcode == TABLESWITCH ? 4 : 8) * i);
    }
    add(opcode, switches.size());
    switches.add(new Switch(keys, targets, bci + s4(code, table)));
    branchCount += count;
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

  private static long lengthAt(byte[] code, int bci) {
    int opcode = code[bci] & 0xff;
    int table = (bci + 4) & -4;
    return switch (opcode) {
      case BIPUSH,
          LDC,
          ILOAD,
          LLOAD,
          FLOAD,
          DLOAD,
          ALOAD,
          ISTORE,
          LSTORE,
          FSTORE,
          DSTORE,
          ASTORE,
          RET,
          NEWARRAY ->
          2;
      case SIPUSH,
          LDC_W,
          LDC2_W,
          IINC,
          GETSTATIC,
          PUTSTATIC,
          GETFIELD,
          PUTFIELD,
          INVOKEVIRTUAL,
          INVOKESPECIAL,
          INVOKESTATIC,
          NEW,
          ANEWARRAY,
          CHECKCAST,
          INSTANCEOF ->
          3;
      case MULTIANEWARRAY -> 4;
      case INVOKEINTERFACE, INVOKEDYNAMIC, GOTO_W, JSR_W -> 5;
      case WIDE -> bci + 1 < code.length && code[bci + 1] == (byte) IINC ? 6 : 4;
      case TABLESWITCH ->
          table - bci + 12 + 4 * ((long) s4(code, table + 8) - s4(code, table + 4) + 1);
      case LOOKUPSWITCH -> table - bci + 8 + 8L * s4(code, table + 4);
      default -> Instruction.isBranch(opcode) ? 3 : 1;
    };
  }

  private int u2(int at) {
    return (code[at] & 0xff) << 8 | code[at + 1] & 0xff;
  }

  /** Reads zero past the end, which only code that will fail verification can cause. */
  private static int s4(byte[] code, int at) {
    if (at + 4 > code.length) return 0;
    return code[at] << 24
        | (code[at + 1] & 0xff) << 16
        | (code[at + 2] & 0xff) << 8
        | code[at + 3] & 0xff;
  }
}
