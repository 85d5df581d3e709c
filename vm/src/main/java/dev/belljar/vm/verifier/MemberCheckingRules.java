package dev.belljar.vm.verifier;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.RawCode;

/** The type checker's rules for the instructions that use fields and methods (JVMS 4.10.1.9). */
final class MemberCheckingRules {
  private final MethodContext context;
  private final ConstantPool pool;
  private final Types types;
  private final Classes classes;
  private final CheckedFrame frame;

  MemberCheckingRules(MethodContext context, CheckedFrame frame) {
    this.context = context;
    this.pool = context.pool;
    this.types = context.types;
    this.classes = context.classes;
    this.frame = frame;
  }

  /** Rejects an instruction whose pool index is out of range or of an unsuitable kind. */
  void requireEntry(int index, boolean suits) {
    if (!suits) {
      String problem =
          index == 0 || index >= pool.size()
              ? "Illegal constant pool index "
              : "Illegal type at constant pool entry ";
      throw context.reject(
          problem + index + " in class " + currentName(),
          "Constant pool index " + index + " is invalid");
    }
  }

  private String currentName() {
    return types.current.name.replace('/', '.');
  }

  void accessField(int opcode) {
    int index = context.code.poolIndex(context.bci);
    requireEntry(index, pool.tag(index) == ConstantPool.FIELD_REF);
    Type holder = types.holderOf(index);
    if (holder.isArray() && opcode >= GETFIELD) {
      throw context.reject(
          "Expecting reference to class in class "
              + currentName()
              + " at constant pool index "
              + index);
    }
    Type value = types.ofDescriptor(pool.memberDescriptor(index));
    switch (opcode) {
      case GETSTATIC -> frame.push(value);
      case PUTSTATIC -> frame.pop(value);
      case GETFIELD -> {
        checkProtected(index, frame.pop(holder));
        frame.push(value);
      }
      default -> {
        frame.pop(value);
        Type target = frame.top();
        context.frame.drop(1);
        // A constructor may set its own class's fields before it calls the next one.
        if (target == Type.UNINITIALIZED_THIS && classes.isOwnField(index)) {
          return;
        }
        if (!frame.isAssignable(target, holder)) {
          throw frame.badPopped(CheckedFrame.BAD_OPERAND + " in putfield", target, holder);
        }
        checkProtected(index, target);
      }
    }
  }

  private void checkProtected(int index, Type receiver) {
    if (receiver != types.current
        && classes.isInheritedProtected(index)
        && !classes.isArrayClone(index, receiver)
        && !isOwnInstance(receiver)) {
      throw frame.badPopped(
          "Bad access to protected data in " + context.mnemonic(), receiver, types.current);
    }
  }

  /**
   * A plain Object passes for an interface elsewhere, but must not open Object's protected members.
   */
  private boolean isOwnInstance(Type receiver) {
    return receiver != types.object && frame.isAssignable(receiver, types.current);
  }

  void invoke(int opcode) {
    int index = context.code.poolIndex(context.bci);
    requireEntry(index, suitsCall(opcode, pool.tag(index)));
    checkOperandBytes(opcode, index);
    boolean isConstructor = opcode == INVOKESPECIAL && pool.memberName(index).equals("<init>");
    if (!isConstructor && pool.memberName(index).startsWith("<")) {
      throw context.reject("Illegal call to internal method");
    }
    if (opcode == INVOKESPECIAL && !isConstructor) {
      checkSpecialHolder(types.holderOf(index));
    }
    Types.Call call = types.ofCall(pool.memberDescriptor(index));
    for (int i = call.parameters().size() - 1; i >= 0; i--) {
      frame.pop(call.parameters().get(i));
    }
    if (isConstructor) {
      construct(index);
    } else if (opcode == INVOKESPECIAL) {
      frame.pop(types.current);
    } else if (opcode == INVOKEVIRTUAL) {
      checkProtected(index, frame.pop(types.holderOf(index)));
    } else if (opcode == INVOKEINTERFACE) {
      frame.pop(types.holderOf(index));
    }
    Type result = call.result();
    if (result != null) {
      if (isConstructor) {
        throw context.reject("Return type must be void in <init> method");
      }
      frame.push(result);
    }
  }

  private boolean suitsCall(int opcode, int tag) {
    return switch (opcode) {
      case INVOKEDYNAMIC -> tag == ConstantPool.INVOKE_DYNAMIC;
      case INVOKEINTERFACE -> tag == ConstantPool.INTERFACE_METHOD_REF;
      case INVOKEVIRTUAL -> tag == ConstantPool.METHOD_REF;
      default ->
          tag == ConstantPool.METHOD_REF
              || (tag == ConstantPool.INTERFACE_METHOD_REF
                  && context.classFile.majorVersion() >= V1_8);
    };
  }

  private void checkOperandBytes(int opcode, int index) {
    RawCode code = context.code;
    if (opcode == INVOKEINTERFACE && !context.hasRightArgumentCount(index)) {
      throw context.reject("Inconsistent args count operand in invokeinterface");
    }
    if (opcode == INVOKEINTERFACE && code.byteAt(context.bci + 4) != 0) {
      throw context.reject("Fourth operand byte of invokeinterface must be zero");
    }
    if (opcode == INVOKEDYNAMIC
        && (code.byteAt(context.bci + 3) | code.byteAt(context.bci + 4)) != 0) {
      throw context.reject("Third and fourth operand bytes of invokedynamic must be zero");
    }
  }

  // JVMS 4.9.2: the class itself, one of its superclasses, or one of its direct superinterfaces.
  private void checkSpecialHolder(Type holder) {
    if (holder == types.current
        || classes.namesDirectSuperclass(holder)
        || classes.namesDirectInterface(holder)) {
      return;
    }
    if (!frame.isAssignable(types.current, holder)) {
      throw context.reject(
          "Bad invokespecial instruction: current class isn't assignable to reference class.",
          MethodContext.mismatch(types.current, "", holder));
    }
    if (holder != types.object && classes.isInterface(holder)) {
      throw context.reject(
          "Bad invokespecial instruction: interface method to invoke is not in a direct superinterface.");
    }
  }

  private void construct(int index) {
    Type holder = types.holderOf(index);
    Type object = frame.pop('A');
    if (object == Type.UNINITIALIZED_THIS) {
      if (holder != types.current && !classes.namesDirectSuperclass(holder)) {
        throw context.reject(
            "Bad <init> method call", MethodContext.mismatch(holder, "", types.current));
      }
      context.frame.replace(object, types.current);
      frame.thisUninitialized = false;
      return;
    }
    if (!object.isUninitialized()) {
      throw frame.badPopped("Bad operand type when invoking <init>", object, "uninitialized");
    }
    // The new may come later in the code, in which case its operand has not been checked yet.
    int classIndex = context.code.poolIndex(object.offset);
    requireEntry(classIndex, pool.tag(classIndex) == ConstantPool.CLASS);
    Type created = types.ofClassEntry(classIndex);
    if (created != holder) {
      throw context.reject(
          "Call to wrong <init> method", MethodContext.mismatch(holder, "", created));
    }
    if (classes.isInheritedProtected(index) && !isOwnInstance(created)) {
      throw context.reject(
          "Bad access to protected <init> method",
          MethodContext.mismatch(created, "", types.current));
    }
    context.frame.replace(object, created);
  }
}
