package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.binding.CallEmitter;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.passes.LocalAllocation;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.stack.Frames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a compiled method keeps its values: in host locals, and references also in its frame. The
 * parameter that brings the frame's start is advanced to the frame's end, which is what calls pass
 * on.
 */
final class HostLocals {
  private static final Kind[] KINDS = {
    Kind.REFERENCE, Kind.INT, Kind.LONG, Kind.DOUBLE, Kind.FLOAT
  };

  private final Assembler code;
  private final LocalAllocation allocation;
  private final int[] firstLocal = new int[Kind.values().length];
  private final int frameSize;

  /** Null unless the isolate is debugged. */
  final @Nullable RecordedCalls recorded;

  private int localCount;

  /**
   * Lays out the locals and the frame.
   *
   * @param extraSize bytes to add to the frame, to pay for its share of the host's stack
   */
  HostLocals(
      Assembler code,
      LocalAllocation allocation,
      int firstFree,
      int extraSize,
      @Nullable RecordedCalls recorded) {
    this.recorded = recorded;
    this.code = code;
    this.allocation = allocation;
    localCount = firstFree;
    for (Kind kind : KINDS) {
      firstLocal[kind.ordinal()] = localCount;
      localCount += allocation.count(kind) * kind.slots();
    }
    int needed = allocation.count(Kind.REFERENCE) * Frames.SLOT + Frames.MARKER_SIZE;
    if (recorded != null) needed += recorded.size();
    frameSize =
        (int)
            Layout.align(
                Math.max(needed, extraSize + localCount * Long.BYTES / Frames.HOST_BYTES_PER_BYTE));
  }

  int frameSize() {
    return frameSize;
  }

  int localCount() {
    return localCount;
  }

  /** Sets every local, and adds their types to those of the locals before them. */
  void initialize(List<Object> types) {
    pushTop();
    code.addLong(frameSize);
    code.visitVarInsn(LSTORE, CallEmitter.FP);
    for (Kind kind : KINDS) {
      int family = family(kind);
      for (int i = 0; i < allocation.count(kind); i++) {
        code.visitInsn(new int[] {ICONST_0, LCONST_0, FCONST_0, DCONST_0}[family]);
        code.visitVarInsn(ISTORE + family, firstLocal[kind.ordinal()] + i * kind.slots());
        types.add(new Integer[] {INTEGER, LONG, FLOAT, DOUBLE}[family]);
      }
    }
  }

  /**
   * The place of a kind among the opcodes of a family. To the host, a reference is an {@code int}.
   */
  private static int family(Kind kind) {
    return kind == Kind.LONG ? 1 : kind == Kind.FLOAT ? 2 : kind == Kind.DOUBLE ? 3 : 0;
  }

  private int local(Node value) {
    return firstLocal[value.kind.ordinal()] + allocation.numberOf(value) * value.kind.slots();
  }

  boolean shareLocal(Node a, Node b) {
    return a.isVariable() && b.isVariable() && local(a) == local(b);
  }

  void push(Node value) {
    if (value.op == Op.HOST_CONSTANT) code.pushObject(value.subject(Object.class));
    else if (value.isConstant()) code.pushConstant(value.kind, value.number);
    else code.visitVarInsn(ILOAD + family(value.kind), local(value));
  }

  /** Pushes the value as the {@code long} that calls pass. */
  void pushBits(Node value) {
    if (value.isConstant()) {
      code.pushLong(value.number);
    } else {
      push(value);
      CallEmitter.toBits(code, value.kind);
    }
  }

  /** Pops into the value's local; does nothing for {@code void}. */
  void store(Node value) {
    if (value.kind != Kind.VOID) code.visitVarInsn(ISTORE + family(value.kind), local(value));
  }

  void pushTop() {
    code.visitVarInsn(LLOAD, CallEmitter.FP);
  }

  int slotOf(Node reference) {
    return allocation.numberOf(reference);
  }

  /** The offset of a reference's slot from the frame's end. */
  int offsetOf(Node reference) {
    return slotOf(reference) * Frames.SLOT - frameSize;
  }
}
