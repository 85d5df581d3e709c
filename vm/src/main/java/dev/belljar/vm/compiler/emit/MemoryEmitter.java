package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.POP;

import dev.belljar.vm.binding.CallEmitter;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.ir.Target;
import dev.belljar.vm.memory.Barrier;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.stack.Frames;
import java.util.Collections;
import java.util.List;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * Emits loads, stores and allocation as direct uses of the host's {@code Unsafe} intrinsics. A
 * wrapper method would use up the host's inlining budget, and be counted at each call while the
 * host profiles. The code does what {@link Mutator} and {@link Barrier#afterStore} do for the
 * interpreter.
 */
final class MemoryEmitter {
  /** The host locals for the block's base and a temporary, both {@code long}. */
  static final int LOCALS = 4;

  private static final String UNSAFE = "jdk/internal/misc/Unsafe";

  private final Assembler code;
  private final HostLocals locals;

  /** The isolate's block, if the code will never run in another, so that its size is a constant. */
  private final @Nullable Memory only;

  private final boolean marksFromSnapshot;

  // The base is never a constant: the host would make a 64-bit immediate of it for each offset.
  private final int base;
  private final int temporary;

  MemoryEmitter(Assembler code, HostLocals locals, Target target, int firstLocal) {
    this.code = code;
    this.locals = locals;
    this.only = target.only();
    this.marksFromSnapshot = target.marksFromSnapshot();
    this.base = firstLocal;
    this.temporary = firstLocal + 2;
  }

  void initialize(List<Object> types) {
    code.pushThreadField("base");
    code.visitVarInsn(LSTORE, base);
    code.pushLong(0);
    code.visitVarInsn(LSTORE, temporary);
    Collections.addAll(types, LONG, LONG);
  }

  void pointer(Node node) {
    Node object = node.inputs[0];
    if (object.isConstant()) {
      // A constant is null or frozen, and so inside every block that the code runs in.
      code.visitVarInsn(LLOAD, base);
      code.addLong(Layout.address((int) object.number));
    } else {
      pushUnsigned(object);
      if (node.op == Op.MASKED_POINTER) {
        if (only == null) code.pushThreadField("wordMask");
        else code.pushLong((only.size() >>> Layout.WORD_SHIFT) - 1);
        code.visitInsn(LAND);
      }
      shiftLeft(Layout.WORD_SHIFT);
      addBase();
    }
    locals.store(node);
  }

  void load(Node node) {
    // Such a load may be one of a referent.
    boolean keepsAlive =
        marksFromSnapshot && node.op == Op.UNSAFE_LOAD && node.stored == Kind.REFERENCE;
    if (keepsAlive) code.pushThread();
    beginAccess();
    pushPointer(node);
    get(node.op == Op.LOAD_ROOT ? Kind.REFERENCE : node.stored);
    if (keepsAlive) callBarrier("keepAlive", "I)I");
    locals.store(node);
  }

  void store(Node node) {
    if (marksFromSnapshot && node.stored == Kind.REFERENCE && !node.isIntoNewObject) {
      code.pushThread();
      pushPointer(node);
      callBarrier("beforeStore", "J)V");
    }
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

  void stage(Node node) {
    pushUnsafe();
    code.pushThread();
    code.visitFieldInsn(GETFIELD, CallEmitter.CONTEXT, "stagingBuffer", "[B");
    // Taking its length shows the host that it is not null, and so is no raw address.
    code.visitInsn(DUP);
    code.visitInsn(ARRAYLENGTH);
    code.visitInsn(POP);
    pushScaled(node.inputs[0], node.stored.shift());
    code.addLong(Unsafe.ARRAY_BYTE_BASE_OFFSET + node.number);
    locals.push(node.inputs[1]);
    put(node.stored);
  }

  private void callBarrier(String name, String restOfDescriptor) {
    String descriptor = "(" + Type.getDescriptor(Mutator.class) + restOfDescriptor;
    code.visitMethodInsn(
        INVOKESTATIC, Type.getInternalName(Barrier.class), name, descriptor, false);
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

  /** Takes an object from the thread's allocation buffer, or jumps if it does not fit. */
  void allocate(Node node, Label full) {
    VmClass type = node.subject(VmClass.class);
    code.pushThreadField("bufferTop");
    code.visitInsn(DUP2);
    code.visitVarInsn(LSTORE, temporary);
    addSize(node, type);
    code.pushThreadField("bufferEnd");
    code.visitInsn(LCMP);
    code.visitJumpInsn(IFGT, full);

    code.pushThread();
    code.visitVarInsn(LLOAD, temporary);
    addSize(node, type);
    code.visitFieldInsn(PUTFIELD, CallEmitter.CONTEXT, "bufferTop", "J");

    beginHeaderAccess(Layout.CLASS_ID);
    code.pushInt(type.id());
    put(Kind.INT);
    if (node.op == Op.NEW_ARRAY) {
      beginHeaderAccess(Layout.ARRAY_LENGTH);
      locals.push(node.inputs[0]);
      put(Kind.INT);
    }

    code.visitVarInsn(LLOAD, temporary);
    code.pushInt(Layout.WORD_SHIFT);
    code.visitInsn(LUSHR);
    code.visitInsn(L2I);
    locals.store(node);
  }

  /** A negative length counts as unsigned, and so does not fit. */
  private void addSize(Node allocation, VmClass type) {
    if (allocation.op == Op.NEW) {
      code.addLong(type.instanceSize());
    } else if (allocation.inputs[0].isConstant()) {
      code.addLong(Layout.arraySize((int) allocation.inputs[0].number, type.elementShift()));
    } else {
      pushUnsigned(allocation.inputs[0]);
      shiftLeft(type.elementShift());
      code.addLong(Layout.ARRAY_ELEMENTS + Long.BYTES - 1);
      code.pushLong(-Long.BYTES);
      code.visitInsn(LAND);
      code.visitInsn(LADD);
    }
  }

  private void beginHeaderAccess(int offset) {
    beginAccess();
    code.visitVarInsn(LLOAD, temporary);
    addBase();
    code.addLong(offset);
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

  /** Writes a value to the frame, as the {@code long} that calls pass. */
  void writeBits(int offset, Node value) {
    beginFrameAccess(offset);
    locals.pushBits(value);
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
    if (node.op == Op.LOAD_ROOT) {
      code.visitVarInsn(LLOAD, base);
      code.addLong(node.number);
    } else if (node.op == Op.LOAD || node.op == Op.STORE) {
      locals.push(node.inputs[0]);
      code.addLong(node.number);
    } else if (node.op == Op.UNSAFE_LOAD || node.op == Op.UNSAFE_STORE) {
      pushScaled(node.inputs[0], Layout.WORD_SHIFT);
      locals.push(node.inputs[1]);
      code.visitInsn(LADD);
      maskAndAddBase();
    } else {
      pushElementPointer(node);
    }
  }

  private void pushElementPointer(Node access) {
    boolean isPointer = access.inputs[0].kind == Kind.LONG;
    if (isPointer) locals.push(access.inputs[0]);
    else pushScaled(access.inputs[0], Layout.WORD_SHIFT);
    pushScaled(access.inputs[1], access.stored.shift());
    code.visitInsn(LADD);
    if (!isPointer) maskAndAddBase();
    code.addLong(Layout.ARRAY_ELEMENTS + (access.number << access.stored.shift()));
  }

  /** Pushes a reference or an index, unsigned, as an offset in bytes. */
  private void pushScaled(Node value, int shift) {
    if (value.kind == Kind.LONG) {
      locals.push(value);
      shiftLeft(shift);
    } else if (value.isConstant()) {
      code.pushLong(Integer.toUnsignedLong((int) value.number) << shift);
    } else {
      pushUnsigned(value);
      shiftLeft(shift);
    }
  }

  void pushUnsigned(Node value) {
    if (value.isConstant()) {
      code.pushLong(Integer.toUnsignedLong((int) value.number));
      return;
    }
    locals.push(value);
    code.visitInsn(I2L);
    code.pushLong(0xffffffffL);
    code.visitInsn(LAND);
  }

  private void shiftLeft(int shift) {
    if (shift == 0) return;
    code.pushInt(shift);
    code.visitInsn(LSHL);
  }

  private void maskAndAddBase() {
    if (only == null) code.pushThreadField("addressMask");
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
