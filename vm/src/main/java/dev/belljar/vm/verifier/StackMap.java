package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.LinkageFailure;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** A method's StackMapTable (JVMS 4.7.4), expanded into whole frames. */
final class StackMap {
  private static final int SAME_LOCALS_ONE_OPERAND = 64;
  private static final int RESERVED = 128;
  private static final int SAME_LOCALS_ONE_OPERAND_EXTENDED = 247;
  private static final int SAME_EXTENDED = 251;
  private static final int FULL = 255;

  /**
   * @param thisUninitialized whether a constructor has yet to call another (flagThisUninit)
   */
  record Entry(int offset, Type[] locals, Type[] stack, boolean thisUninitialized) {}

  private final MethodContext context;
  private final byte[] bytes;
  private final @Nullable Entry[] byOffset;
  private int position;

  StackMap(MethodContext context) {
    this.context = context;
    this.bytes = Objects.requireNonNullElse(context.attribute.stackMapTable(), new byte[0]);
    int count = bytes.length == 0 ? 0 : u2();
    this.byOffset = new Entry[count == 0 ? 0 : context.code.size()];
    Entry entry = new Entry(-1, context.frame.locals(), Frame.EMPTY, context.startsUninitialized());
    for (int left = count; count > 0 && (left > 0 || position < bytes.length); left--) {
      if (left == 0 || position == bytes.length) {
        throw malformed("wrong attribute size");
      }
      entry = next(entry);
      if (!context.isInstruction(entry.offset)) {
        throw context.reject(
            "StackMapTable error: bad offset", "No instruction starts at offset " + entry.offset);
      }
      byOffset[entry.offset] = entry;
    }
  }

  @Nullable Entry at(int offset) {
    return offset >= 0 && offset < byOffset.length ? byOffset[offset] : null;
  }

  private Entry next(Entry previous) {
    int tag = u1();
    int delta = tag < RESERVED ? tag % SAME_LOCALS_ONE_OPERAND : u2();
    int maxLocals = context.attribute.maxLocals();
    int maxStack = context.attribute.maxStack();
    Type[] locals = previous.locals;
    Type[] stack = Frame.EMPTY;
    boolean thisUninitialized = previous.thisUninitialized;
    if (tag >= RESERVED && tag < SAME_LOCALS_ONE_OPERAND_EXTENDED) {
      throw malformed("reserved frame type");
    } else if (tag == FULL) {
      locals = readTypes(Frame.EMPTY, u2(), maxLocals);
      stack = readTypes(Frame.EMPTY, u2(), maxStack);
      thisUninitialized = holdsUninitializedThis(locals);
    } else if (tag > SAME_EXTENDED) {
      locals = readTypes(locals, tag - SAME_EXTENDED, maxLocals);
      thisUninitialized |= holdsUninitializedThis(locals);
    } else if (tag > SAME_LOCALS_ONE_OPERAND_EXTENDED && tag < SAME_EXTENDED) {
      locals = chop(locals, SAME_EXTENDED - tag);
      thisUninitialized = holdsUninitializedThis(locals);
    } else if (tag >= SAME_LOCALS_ONE_OPERAND && tag != SAME_EXTENDED) {
      stack = readTypes(Frame.EMPTY, 1, maxStack);
    }
    return new Entry(
        previous.offset + delta + 1,
        locals,
        stack,
        thisUninitialized || holdsUninitializedThis(stack));
  }

  private static boolean holdsUninitializedThis(Type[] slots) {
    return Arrays.asList(slots).contains(Type.UNINITIALIZED_THIS);
  }

  private Type[] chop(Type[] locals, int count) {
    int length = locals.length;
    for (int i = 0; i < count; i++) {
      if (length == 0) {
        throw badSize();
      }
      length -= locals[length - 1].kind == Type.Kind.SECOND_HALF ? 2 : 1;
    }
    context.budget.retain(length);
    return Arrays.copyOf(locals, length);
  }

  private Type[] readTypes(Type[] prefix, int count, int maxSlots) {
    context.budget.retain(prefix.length + 2 * count);
    Type[] slots = Arrays.copyOf(prefix, prefix.length + 2 * count);
    int length = prefix.length;
    for (int i = 0; i < count; i++) {
      Type type = readType();
      slots[length++] = type;
      if (type.isWide()) {
        slots[length++] = type.secondHalf();
      }
    }
    if (length > maxSlots) {
      throw badSize();
    }
    return Arrays.copyOf(slots, length);
  }

  private Type readType() {
    return switch (u1()) {
      case 0 -> Type.TOP;
      case 1 -> Type.INT;
      case 2 -> Type.FLOAT;
      case 3 -> Type.DOUBLE;
      case 4 -> Type.LONG;
      case 5 -> Type.NULL;
      case 6 -> Type.UNINITIALIZED_THIS;
      case 7 -> {
        int index = u2();
        if (context.pool.tag(index) != ConstantPool.CLASS) {
          throw malformed("bad class index");
        }
        yield context.types.ofClassEntry(index);
      }
      case 8 -> {
        int offset = u2();
        if (!context.isInstruction(offset) || context.code.byteAt(offset) != Opcodes.NEW) {
          throw TypeChecker.formatError(
              context, "StackMapTable format error: bad offset for Uninitialized");
        }
        yield context.types.uninitialized(offset);
      }
      default -> throw malformed("bad verification type");
    };
  }

  private int u1() {
    if (position == bytes.length) {
      throw malformed("access beyond the end of attribute");
    }
    return bytes[position++] & 0xff;
  }

  private int u2() {
    return u1() << 8 | u1();
  }

  private Rejection badSize() {
    return TypeChecker.formatError(context, "StackMapTable format error: bad type array size");
  }

  /** Not a {@link Rejection}: HotSpot gives a table that it cannot even read no second chance. */
  private static LinkageFailure malformed(String problem) {
    return new LinkageFailure(
        LinkageFailure.CLASS_FORMAT_ERROR, "StackMapTable format error: " + problem);
  }
}
