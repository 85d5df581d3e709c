package dev.belljar.vm.compiler.emit;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.WriteBarrier;
import dev.belljar.vm.runtime.Frames;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * Loads and stores, as direct uses of the host's {@code Unsafe} intrinsics: a wrapper would use up
 * the host's allowance for inlining. Every pointer is formed as {@link Mutator} forms it.
 */
final class MemoryAccess {
  private static final String UNSAFE = "jdk/internal/misc/Unsafe";
  private static final HostMethod STORE_AND_MARK = HostMethod.of(WriteBarrier.class, "store");
  private static final HostMethod PUBLISH = HostMethod.of(WriteBarrier.class, "publish");

  private final Assembler code;
  private final Values values;

  /** The block, if the code will only ever run in one, so that its place and size are constants. */
  private final @Nullable Memory only;

  /** Otherwise, the locals for the base and then the mask. */
  private final int baseLocal;

  MemoryAccess(Assembler code, Values values, @Nullable Memory only, int baseLocal) {
    this.code = code;
    this.values = values;
    this.only = only;
    this.baseLocal = baseLocal;
  }

  static int localsNeeded(@Nullable Memory only) {
    return only == null ? 4 : 0;
  }

  void initialize(List<Object> types) {
    if (only != null) return;
    code.pushThreadField("base");
    code.visitVarInsn(LSTORE, baseLocal);
    code.pushThreadField("addressMask");
    code.visitVarInsn(LSTORE, baseLocal + 2);
    Collections.addAll(types, LONG, LONG);
  }

  void load(Node node) {
    beginAccess();
    pushPointer(node);
    get(node.op == Op.LOAD_ROOT ? Kind.REFERENCE : node.stored);
    values.store(node);
  }

  void store(Node node) {
    Node value = node.inputs[node.inputs.length - 1];
    boolean barrier = node.stored == Kind.REFERENCE && (!node.needsNoCard || Raw.REORDERS_STORES);
    if (!barrier) beginAccess();
    pushPointer(node);
    values.push(value);
    if (!barrier) {
      put(node.stored);
    } else if (node.needsNoCard) {
      code.call(PUBLISH);
    } else {
      if (only == null) code.pushThreadField("cardBias");
      else code.pushLong(only.cardBias());
      code.call(STORE_AND_MARK);
    }
  }

  void spill(Node reference) {
    beginFrameAccess(values.offsetOf(reference));
    values.push(reference);
    put(Kind.REFERENCE);
  }

  void reload(Node reference) {
    beginFrameAccess(values.offsetOf(reference));
    get(Kind.REFERENCE);
    values.store(reference);
  }

  void writeMarker(long marker) {
    beginFrameAccess(-Frames.MARKER_SIZE);
    code.pushLong(marker);
    put(Kind.LONG);
  }

  private void beginFrameAccess(int offset) {
    beginAccess();
    values.pushTop();
    code.addLong(offset);
  }

  private void beginAccess() {
    code.visitFieldInsn(GETSTATIC, Type.getInternalName(Raw.class), "UNSAFE", "L" + UNSAFE + ";");
    code.visitInsn(ACONST_NULL);
  }

  private void pushPointer(Node node) {
    if (node.op == Op.LOAD_ROOT) {
      pushBasePlus(node.number);
      return;
    }
    Node object = node.inputs[0];
    Node index = node.op == Op.LOAD_ELEMENT || node.op == Op.STORE_ELEMENT ? node.inputs[1] : null;
    long offset = index == null ? node.number : Layout.ARRAY_ELEMENTS;
    if (index != null
        && index.isConstant()
        && index.number >= 0
        && index.number < Layout.CLASS_SLOTS) {
      offset += index.number << node.stored.shift();
      index = null;
    }
    pushScaled(object, Layout.WORD_SHIFT);
    if (index != null) {
      pushScaled(index, node.stored.shift());
      code.visitInsn(LADD);
    }
    if (only == null) code.visitVarInsn(LLOAD, baseLocal + 2);
    else code.pushLong(only.size() - 1);
    code.visitInsn(LAND);
    // The offset comes last, so that the host shares one pointer among an object's fields.
    pushBasePlus(0);
    code.visitInsn(LADD);
    code.addLong(offset);
  }

  private void pushScaled(Node value, int shift) {
    if (value.isConstant()) {
      code.pushLong(value.number << shift);
      return;
    }
    values.push(value);
    code.visitInsn(I2L);
    if (shift == 0) return;
    code.pushInt(shift);
    code.visitInsn(LSHL);
  }

  private void pushBasePlus(long offset) {
    if (only != null) {
      code.pushLong(only.base() + offset);
    } else {
      code.visitVarInsn(LLOAD, baseLocal);
      code.addLong(offset);
    }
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
    return hostKind(kind).name().charAt(0) + hostKind(kind).keyword().substring(1);
  }
}
