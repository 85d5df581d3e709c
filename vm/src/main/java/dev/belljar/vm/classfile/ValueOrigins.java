package dev.belljar.vm.classfile;

import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds, for verified code, which instruction pushed each value on the operand stack. It stops as
 * soon as it has been everywhere once, short of a fixed point, because HotSpot's messages do.
 */
final class ValueOrigins {
  static final int UNKNOWN = -1;

  /** Bounds time and memory on code built to be slow. What has not been reached stays unknown. */
  private static final int MAX_WORK = 4_000_000;

  /**
   * @param origins an offset for each stack slot, deepest first
   * @param written one bit for each of the first 64 locals that has been stored to
   */
  private record State(int[] origins, long written) {}

  private final ConstantPool pool;
  private final RawCode code;
  private final @Nullable State[] states;
  private int work;
  private boolean reachedMore;

  ValueOrigins(ConstantPool pool, CodeAttribute attribute) {
    this.pool = pool;
    this.code = new RawCode(attribute.code());
    this.states = new State[code.size()];
    states[0] = new State(new int[0], 0);
    for (ExceptionHandler handler : attribute.handlers()) {
      if (states[handler.handlerPc()] == null) {
        states[handler.handlerPc()] = new State(new int[] {handler.handlerPc()}, 0);
      }
    }
    boolean skippedSome;
    do {
      skippedSome = false;
      reachedMore = false;
      for (int bci = 0; bci < code.size() && work++ < MAX_WORK; bci += code.length(bci)) {
        State before = states[bci];
        if (before == null) {
          skippedSome = true;
        } else {
          passOn(bci, execute(bci, before));
        }
      }
    } while (skippedSome && reachedMore);
  }

  /** The instruction that pushed a slot, counted from the top of the stack before another. */
  int originOf(int bci, int depth) {
    State state = states[bci];
    return state == null || depth >= state.origins.length
        ? UNKNOWN
        : state.origins[state.origins.length - 1 - depth];
  }

  boolean isWrittenBefore(int bci, int local) {
    State state = states[bci];
    return state == null || local >= Long.SIZE || (state.written & 1L << local) != 0;
  }

  private void passOn(int bci, State after) {
    if (RawCode.fallsThrough(code.opcode(bci))) {
      merge(bci + code.length(bci), after);
    }
    for (int jump : code.jumps(bci)) {
      merge(bci + jump, after);
    }
  }

  private void merge(int bci, State incoming) {
    work += incoming.origins.length + 1;
    if (bci >= states.length || work > MAX_WORK) {
      return;
    }
    State known = states[bci];
    if (known == null) {
      states[bci] = incoming;
      reachedMore = true;
      return;
    }
    int[] origins = known.origins.clone();
    for (int i = 0; i < origins.length; i++) {
      if (i >= incoming.origins.length || origins[i] != incoming.origins[i]) {
        origins[i] = UNKNOWN;
      }
    }
    states[bci] = new State(origins, known.written | incoming.written);
  }

  private State execute(int bci, State before) {
    int opcode = code.opcode(bci);
    if (opcode == CHECKCAST) {
      return before;
    }
    if (opcode >= DUP && opcode <= SWAP) {
      return new State(shuffle(opcode, before.origins), before.written);
    }
    int popped = poppedSlots(bci, opcode);
    int kept = Math.max(0, before.origins.length - popped);
    int[] origins = Arrays.copyOf(before.origins, kept + pushedSlots(bci, opcode));
    Arrays.fill(origins, kept, origins.length, bci);
    long written = before.written;
    if (RawCode.isStore(opcode) && code.local(bci) < Long.SIZE) {
      written |= ((1L << popped) - 1) << code.local(bci);
    }
    return new State(origins, written);
  }

  private static int[] shuffle(int opcode, int[] before) {
    int moved = OperandKinds.shuffledSlots(opcode);
    int base = before.length - moved - OperandKinds.skippedSlots(opcode);
    if (base < 0) {
      return before;
    }
    int[] after = Arrays.copyOf(before, before.length + (opcode == SWAP ? 0 : moved));
    System.arraycopy(before, before.length - moved, after, base, moved);
    System.arraycopy(before, base, after, base + moved, after.length - base - moved);
    return after;
  }

  /** How many slots an instruction takes from the stack. */
  int poppedSlots(int bci, int opcode) {
    return switch (opcode) {
      case POP, POP2 -> OperandKinds.shuffledSlots(opcode);
      case GETFIELD -> 1;
      case PUTFIELD -> 1 + slotsOf(descriptorAt(bci));
      case PUTSTATIC -> slotsOf(descriptorAt(bci));
      case INVOKESTATIC, INVOKEDYNAMIC -> Descriptors.parameterSlots(descriptorAt(bci));
      case INVOKEVIRTUAL, INVOKESPECIAL, INVOKEINTERFACE ->
          1 + Descriptors.parameterSlots(descriptorAt(bci));
      case MULTIANEWARRAY -> code.byteAt(bci + 3);
      default -> OperandKinds.slots(OperandKinds.of(opcode).pops());
    };
  }

  private int pushedSlots(int bci, int opcode) {
    return switch (opcode) {
      case LDC, MULTIANEWARRAY -> 1;
      case RawCode.LDC2_W -> 2;
      case GETFIELD, GETSTATIC -> slotsOf(descriptorAt(bci));
      case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE, INVOKEDYNAMIC ->
          slotsOf(Descriptors.returnType(descriptorAt(bci)));
      default -> OperandKinds.slots(OperandKinds.of(opcode).pushes());
    };
  }

  private String descriptorAt(int bci) {
    String descriptor = pool.memberDescriptor(code.poolIndex(bci));
    work += descriptor.length() / 16;
    return descriptor;
  }

  private static int slotsOf(String descriptor) {
    return Descriptors.slots(descriptor.charAt(0));
  }
}
