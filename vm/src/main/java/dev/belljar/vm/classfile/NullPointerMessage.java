package dev.belljar.vm.classfile;

import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Modifier;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Says what an instruction could not do and which expression was null, in HotSpot's words (JEP
 * 358).
 */
public final class NullPointerMessage {
  /** How many steps of {@code a.b.c} or {@code a[i][j]} are spelled out. */
  private static final int MAX_DETAIL = 5;

  /** Indices nest without using up detail, so only this stops {@code a[a[a[...]]]}. */
  private static final int MAX_TERMS = 200;

  private final ConstantPool pool;
  private final MethodInfo method;
  private final CodeAttribute attribute;
  private final RawCode code;
  private final StringBuilder text = new StringBuilder();
  private int terms;

  private NullPointerMessage(ConstantPool pool, MethodInfo method, CodeAttribute attribute) {
    this.pool = pool;
    this.method = method;
    this.attribute = attribute;
    this.code = new RawCode(attribute.code());
  }

  /**
   * The message for an exception raised at an instruction of a verified method. Null if that
   * instruction dereferences nothing, as when the program itself constructs the exception.
   */
  public static @Nullable String describe(ClassFile classFile, MethodInfo method, int bci) {
    CodeAttribute attribute = method.code();
    if (attribute == null || !startsInstruction(new RawCode(attribute.code()), bci)) {
      return null;
    }
    return new NullPointerMessage(classFile.pool(), method, attribute).describe(bci);
  }

  /** The offset may come from a backtrace in the guest heap, so it is not trusted. */
  private static boolean startsInstruction(RawCode code, int bci) {
    int at = 0;
    while (at < bci && at < code.size()) {
      at += code.length(at);
    }
    return at == bci && at < code.size();
  }

  private @Nullable String describe(int bci) {
    String action = failedAction(bci);
    if (action == null) {
      return null;
    }
    ValueOrigins origins = new ValueOrigins(pool, attribute);
    int depth = origins.poppedSlots(bci, code.opcode(bci)) - 1;
    int origin = origins.originOf(bci, depth);
    text.append("Cannot ").append(action);
    if (origin != ValueOrigins.UNKNOWN) {
      text.append(isCall(code.opcode(origin)) ? " because the return value of \"" : " because \"");
      if (appendExpression(origins, bci, depth, MAX_DETAIL)) {
        text.append("\" is null");
      }
    }
    return text.toString();
  }

  private @Nullable String failedAction(int bci) {
    int opcode = code.opcode(bci);
    if (RawCode.isArrayLoad(opcode) || RawCode.isArrayStore(opcode)) {
      char element = OperandKinds.arrayElement(opcode);
      String kind =
          element == 'A'
              ? "object"
              : element == 'B' ? "byte/boolean" : Descriptors.javaName(String.valueOf(element));
      return (RawCode.isArrayLoad(opcode) ? "load from " : "store to ") + kind + " array";
    }
    return switch (opcode) {
      case ARRAYLENGTH -> "read the array length";
      case ATHROW -> "throw exception";
      case MONITORENTER -> "enter synchronized block";
      case MONITOREXIT -> "exit synchronized block";
      case GETFIELD -> "read field \"" + memberName(bci) + "\"";
      case PUTFIELD -> "assign field \"" + memberName(bci) + "\"";
      case INVOKEVIRTUAL, INVOKESPECIAL, INVOKEINTERFACE ->
          memberName(bci).equals("<init>") ? null : "invoke \"" + calledMethod(bci) + "\"";
      default -> null;
    };
  }

  /** Spells the value at some depth of the stack before an instruction, if that can be done. */
  private boolean appendExpression(ValueOrigins origins, int user, int depth, int detail) {
    int bci = origins.originOf(user, depth);
    if (detail == 0 || bci == ValueOrigins.UNKNOWN || terms++ > MAX_TERMS) {
      return false;
    }
    int opcode = code.opcode(bci);
    switch (opcode) {
      case ILOAD, ALOAD ->
          text.append(localName(bci, origins.isWrittenBefore(user, code.local(bci))));
      case ACONST_NULL -> text.append("null");
      case ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5, BIPUSH, SIPUSH ->
          text.append(code.intConstant(bci));
      case IALOAD, AALOAD -> {
        boolean hasArray = appendExpression(origins, bci, 1, detail - 1);
        text.append(hasArray ? "[" : "<array>[");
        boolean hasIndex = appendExpression(origins, bci, 0, detail);
        text.append(hasIndex ? "]" : "...]");
      }
      case GETSTATIC -> text.append(holderName(bci)).append('.').append(memberName(bci));
      case GETFIELD -> {
        boolean hasObject = appendExpression(origins, bci, 0, detail - 1);
        text.append(hasObject ? "." : "").append(memberName(bci));
      }
      case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE ->
          text.append(calledMethod(bci));
      default -> {
        return false;
      }
    }
    return true;
  }

  private static boolean isCall(int opcode) {
    return opcode >= INVOKEVIRTUAL && opcode <= INVOKEINTERFACE;
  }

  private String localName(int bci, boolean overwritten) {
    int slot = code.local(bci);
    String declared = attribute.localName(slot, bci);
    if (declared != null) {
      return declared;
    }
    if (!overwritten) {
      int end = Modifier.isStatic(method.accessFlags()) ? 0 : 1;
      if (slot < end) {
        return "this";
      }
      int number = 1;
      for (String parameter : Descriptors.parameters(method.descriptor())) {
        end += Descriptors.slots(parameter.charAt(0));
        if (slot < end) {
          return "<parameter" + number + ">";
        }
        number++;
      }
    }
    return "<local" + slot + ">";
  }

  private String memberName(int bci) {
    return pool.memberName(code.poolIndex(bci));
  }

  private String holderName(int bci) {
    String name = pool.className(pool.memberClassIndex(code.poolIndex(bci))).replace('/', '.');
    return name.equals("java.lang.Object") || name.equals("java.lang.String")
        ? abbreviate(name)
        : name;
  }

  private String calledMethod(int bci) {
    StringJoiner call = new StringJoiner(", ", holderName(bci) + "." + memberName(bci) + "(", ")");
    for (String parameter : Descriptors.parameters(pool.memberDescriptor(code.poolIndex(bci)))) {
      call.add(abbreviate(Descriptors.javaName(parameter)));
    }
    return call.toString();
  }

  /**
   * HotSpot goes by the prefix, so among parameters {@code StringBuilder} loses its package too.
   */
  private static String abbreviate(String name) {
    return name.startsWith("java.lang.Object") || name.startsWith("java.lang.String")
        ? name.substring("java.lang.".length())
        : name;
  }
}
