package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.binding.CallEmitter;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.stack.Frames;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * Emits loads, stores and allocation as direct uses of the host's {@code Unsafe} intrinsics. A
 * wrapper method would use up the host's inlining budget, and be counted at each call while the
 * host profiles. The code does what {@link Mutator} and {@link WriteBarrier} do for the
 * interpreter.
 */
final class MemoryEmitter {
  /** The host locals for the block's base, its mask and a temporary, all {@code long}. */
  static final int LOCALS = 6;

  private static final String UNSAFE = "jdk/internal/misc/Unsafe";

  private final Assembler code;
  private final HostLocals locals;

  /** The block, if the code will only ever run in one, so that its size is a constant. */
  private final @Nullable Memory only;

  // The base is never a constant: the host would make a 64-bit immediate of it for each offset.
  private final int base;
  private final int mask;
  private final int temporary;

  MemoryEmitter(Assembler code, HostLocals locals, @Nullable Memory only, int firstLocal) {
    this.code = code;
    this.locals = locals;
    this.only = only;
    this.base = firstLocal;
    this.mask = firstLocal + 2;
    this.temporary = firstLocal + 4;
  }

  void initialize(List<Object> types) {
    code.pushThreadField("base");
    code.visitVarInsn(LSTORE, base);
    if (only == null) code.pushThreadField("addressMask");
    else code.pushLong(0);
    code.visitVarInsn(LSTORE, mask);
    code.pushLong(0);
    code.visitVarInsn(LSTORE, temporary);
    Collections.addAll(types, LONG, LONG, LONG);
  }

  void pointer(Node node) {
    Node object = node.inputs[0];
    long wordMask = only == null ? Long.MAX_VALUE : (only.size() >>> Layout.WORD_SHIFT) - 1;
    if (object.isConstant()) {
      code.visitVarInsn(
          LLOAD,
          base); // A constant is null or frozen, and so inside every block that the code runs in.
      code.addLong(Layout.address((int) (object.number & wordMask)));
    } else if (wordMask <= Integer.MAX_VALUE) {
      locals.push(object);
      code.pushInt((int) wordMask);
      code.visitInsn(IAND);
      scale(Layout.WORD_SHIFT);
      addBase();
    } else {
      pushScaled(object, Layout.WORD_SHIFT);
      maskAndAddBase();
    }
    locals.store(node);
  }

  void load(Node node) {
    beginAccess();
    pushPointer(node);
    get(node.op == Op.LOAD_ROOT ? Kind.REFERENCE : node.stored);
    locals.store(node);
  }

  void store(Node node) {
    boolean marks = node.stored == Kind.REFERENCE && !node.needsNoCard;
    if (node.stored == Kind.REFERENCE && Raw.REORDERS_STORES) {
      pushUnsafe();
      code.visitMethodInsn(INVOKEVIRTUAL, UNSAFE, "storeStoreFence", "()V", false);
    }
    beginAccess();
    pushPointer(node);
    if (marks) {
      code.visitInsn(DUP2);
      code.visitVarInsn(LSTORE, temporary);
    }
    locals.push(node.inputs[node.inputs.length - 1]);
    put(node.stored);
    if (marks) markCard();
  }

  private void markCard() {
    beginAccess();
    code.visitVarInsn(LLOAD, temporary);
    code.pushInt(Memory.CARD_SHIFT);
    code.visitInsn(LUSHR);
    if (only == null) code.pushThreadField("cardBias");
    else code.pushLong(only.cardBias());
    code.visitInsn(LADD);
    code.pushInt(Memory.DIRTY);
    put(Kind.BYTE);
  }

  /** Takes an instance from the thread's allocation buffer, or jumps if it does not fit. */
  void allocate(Node node, VmClass type, Label full) {
    code.pushThreadField("bufferTop");
    code.visitInsn(DUP2);
    code.visitVarInsn(LSTORE, temporary);
    code.addLong(type.instanceSize());
    code.pushThreadField("bufferEnd");
    code.visitInsn(LCMP);
    code.visitJumpInsn(IFGT, full);
    code.pushThread();
    code.visitVarInsn(LLOAD, temporary);
    code.addLong(type.instanceSize());
    code.visitFieldInsn(PUTFIELD, CallEmitter.CONTEXT, "bufferTop", "J");
    beginAccess();
    code.visitVarInsn(LLOAD, temporary);
    addBase();
    code.pushInt(type.id());
    put(Kind.INT);
    code.visitVarInsn(LLOAD, temporary);
    code.pushInt(Layout.WORD_SHIFT);
    code.visitInsn(LUSHR);
    code.visitInsn(L2I);
    locals.store(node);
  }

  void spill(Node reference) {
    beginFrameAccess(locals.offsetOf(reference));
    locals.push(reference);
    put(Kind.REFERENCE);
  }

  void reload(Node reference) {
    loadNearFrame(locals.offsetOf(reference), reference);
  }

  /**
   * Loads a value from the guest's stack.
   *
   * @param offset from the frame's end
   */
  void loadNearFrame(int offset, Node value) {
    beginFrameAccess(offset);
    get(value.kind);
    locals.store(value);
  }

  void writeMarker(long marker) {
    beginFrameAccess(-Frames.MARKER_SIZE);
    code.pushLong(marker);
    put(Kind.LONG);
  }

  private void beginFrameAccess(int offset) {
    beginAccess();
    locals.pushTop();
    code.addLong(offset);
  }

  private void pushUnsafe() {
    code.visitFieldInsn(GETSTATIC, Type.getInternalName(Raw.class), "UNSAFE", "L" + UNSAFE + ";");
  }

  private void beginAccess() {
    pushUnsafe();
    code.visitInsn(ACONST_NULL);
  }

  private void pushPointer(Node node) {
    if (node.op == Op.LOAD_ELEMENT || node.op == Op.STORE_ELEMENT) {
      boolean isPointer = node.inputs[0].kind == Kind.LONG;
      if (isPointer) locals.push(node.inputs[0]);
      else pushScaled(node.inputs[0], Layout.WORD_SHIFT);
      pushScaled(node.inputs[1], node.stored.shift());
      code.visitInsn(LADD);
      if (!isPointer) maskAndAddBase();
      code.addLong(Layout.ARRAY_ELEMENTS);
    } else {
      if (node.op == Op.LOAD_ROOT) code.visitVarInsn(LLOAD, base);
      else locals.push(node.inputs[0]);
      code.addLong(node.number);
    }
  }

  private void pushScaled(Node value, int shift) {
    if (value.isConstant()) {
      code.pushLong(value.number << shift);
    } else {
      locals.push(value);
      scale(shift);
    }
  }

  private void scale(int shift) {
    code.visitInsn(I2L);
    if (shift == 0) return;
    code.pushInt(shift);
    code.visitInsn(LSHL);
  }

  private void maskAndAddBase() {
    if (only == null) code.visitVarInsn(LLOAD, mask);
    else code.pushLong(only.size() - 1);
    code.visitInsn(LAND);
    addBase();
  }

  private void addBase() {
    code.visitVarInsn(LLOAD, base);
    code.visitInsn(LADD);
  }

  private void get(Kind kind) {
    code.visitMethodInsn(
        INVOKEVIRTUAL,
        UNSAFE,
        "get" + nameOf(kind),
        "(Ljava/lang/Object;J)" + hostKind(kind).descriptor(),
        false);
  }

  private void put(Kind kind) {
    code.visitMethodInsn(
        INVOKEVIRTUAL,
        UNSAFE,
        "put" + nameOf(kind),
        "(Ljava/lang/Object;J" + hostKind(kind).descriptor() + ")V",
        false);
  }

  private static Kind hostKind(Kind kind) {
    return kind == Kind.REFERENCE ? Kind.INT : kind == Kind.BOOLEAN ? Kind.BYTE : kind;
  }

  private static String nameOf(Kind kind) {
    return switch (hostKind(kind)) {
      case BYTE -> "Byte";
      case CHAR -> "Char";
      case SHORT -> "Short";
      case FLOAT -> "Float";
      case LONG -> "Long";
      case DOUBLE -> "Double";
      default -> "Int";
    };
  }
}
