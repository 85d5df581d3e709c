package dev.belljar.vm.verifier;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.classfile.ExceptionHandler;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.LocalVariable;
import dev.belljar.vm.classfile.RawCode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Verification by type checking (JVMS 4.10.1): one pass over the code, in which every jump and
 * handler must arrive at a stack map frame that the current frame is assignable to.
 */
final class TypeChecker {
  private static final String NO_FRAME = "Expected stackmap frame at this location.";

  private final MethodContext context;
  private final RawCode code;
  private final CheckedFrame frame;
  private final List<ExceptionHandler> handlers;

  /** For each handler, the last locals that suited it. Most instructions leave them the same. */
  private final Type[] @Nullable [] acceptedLocals;

  TypeChecker(MethodContext context) {
    this.context = context;
    this.code = context.code;
    this.frame = new CheckedFrame(context);
    this.handlers = context.attribute.handlers();
    this.acceptedLocals = new Type[handlers.size()][];
  }

  static Rejection formatError(MethodContext context, String problem) {
    String method =
        Descriptors.javaSignature(
            context.types.current.name, context.method.name(), context.method.descriptor());
    return new Rejection(
        LinkageFailure.CLASS_FORMAT_ERROR, problem + " in method '" + method + "'");
  }

  void check(@Nullable FrameListener listener) {
    if (!context.findInstructions(true)) {
      throw context.reject("Bad instruction");
    }
    checkHandlerTable();
    for (LocalVariable variable : context.attribute.localVariables()) {
      requireBoundary(
          context.isInstruction(variable.startPc()),
          "local variable table start_pc",
          variable.startPc());
      requireBoundary(
          context.isInstructionOrEnd(variable.startPc() + variable.length()),
          "local variable table length",
          variable.length());
    }
    StackMap stackMap = new StackMap(context);
    CheckingRules rules = new CheckingRules(context, frame);
    boolean reachable = true;
    for (int bci = 0; bci < code.size(); bci += code.length(bci)) {
      context.bci = bci;
      enter(stackMap.at(bci), reachable);
      if (listener != null) {
        listener.before(
            context.method,
            bci,
            MethodContext.list(context.frame.locals()),
            MethodContext.list(context.frame.operands()));
      }
      int opcode = code.opcode(bci);
      if (opcode >= RawCode.OPCODE_COUNT || opcode == JSR || opcode == RET) {
        throw context.reject(
            code.isWide(bci)
                ? "Bad wide instruction"
                : "Bad instruction: " + Integer.toHexString(code.byteAt(bci)));
      }
      Type[] localsBefore = context.frame.locals();
      boolean uninitializedBefore = frame.thisUninitialized;
      // A handler sees the locals as they were before a store, and both ways around a constructor.
      boolean checkHandlersFirst = RawCode.isStore(opcode);
      if (checkHandlersFirst) {
        checkHandlers(stackMap, uninitializedBefore);
      }
      rules.apply(opcode);
      for (int jump : code.jumps(bci)) {
        checkJump(stackMap, jump);
      }
      if (!checkHandlersFirst && !handlers.isEmpty()) {
        if (opcode == INVOKESPECIAL) {
          checkHandlersWith(localsBefore, stackMap, uninitializedBefore);
        }
        checkHandlers(stackMap, uninitializedBefore);
      }
      reachable = RawCode.fallsThrough(opcode);
    }
    if (reachable) {
      context.bci = code.size();
      throw context.reject("Control flow falls through code end");
    }
  }

  private void checkHandlerTable() {
    for (ExceptionHandler handler : handlers) {
      requireBoundary(
          context.isInstruction(handler.startPc()), "exception table start_pc", handler.startPc());
      requireBoundary(
          context.isInstructionOrEnd(handler.endPc()), "exception table end_pc", handler.endPc());
      requireBoundary(
          context.isInstruction(handler.handlerPc()),
          "exception table handler_pc",
          handler.handlerPc());
      Type caught = context.caughtBy(handler);
      if (handler.catchTypeIndex() != 0) {
        context.classes.load(context.types.throwable); // Even if that is the very class caught.
      }
      if (!frame.isAssignable(caught, context.types.throwable)) {
        context.bci = handler.handlerPc();
        throw context.reject(
            "Catch type is not a subclass of Throwable in exception handler " + handler.handlerPc(),
            MethodContext.mismatch(caught, "", context.types.throwable));
      }
    }
  }

  private void requireBoundary(boolean isBoundary, String what, int value) {
    if (!isBoundary) {
      throw formatError(context, "Illegal " + what + " " + value);
    }
  }

  private void enter(StackMap.@Nullable Entry declared, boolean reachable) {
    if (declared == null) {
      if (!reachable) {
        throw context.reject("Expecting a stack map frame", NO_FRAME);
      }
      return;
    }
    String conflict =
        reachable
            ? frame.conflictWith(declared, context.frame.operands(), frame.thisUninitialized)
            : null;
    if (conflict != null) {
      throw context.reject("Instruction type does not match stack map", conflict);
    }
    context.frame.reset(declared.locals(), declared.stack());
    if (declared.thisUninitialized() != frame.thisUninitialized) {
      Arrays.fill(acceptedLocals, null);
      context.budget.spend(acceptedLocals.length);
    }
    frame.thisUninitialized = declared.thisUninitialized();
  }

  private void checkJump(StackMap stackMap, int jump) {
    long target = (long) context.bci + jump;
    if (Math.abs((long) jump) > Character.MAX_VALUE) {
      throw context.reject(
          "Illegal target of jump or branch (bci " + context.bci + " + offset " + jump + ")");
    }
    String conflict =
        frame.conflictWith(
            frameAt(stackMap, (int) target), context.frame.operands(), frame.thisUninitialized);
    if (conflict != null) {
      throw context.reject("Inconsistent stackmap frames at branch target " + target, conflict);
    }
  }

  private StackMap.Entry frameAt(StackMap stackMap, int target) {
    StackMap.Entry declared = stackMap.at(target);
    if (declared == null) {
      throw context.reject("Expecting a stackmap frame at branch target " + target, NO_FRAME);
    }
    return declared;
  }

  private void checkHandlersWith(Type[] locals, StackMap stackMap, boolean thisUninitialized) {
    Type[] currentLocals = context.frame.locals();
    if (locals != currentLocals) {
      Type[] operands = context.frame.operands();
      context.frame.reset(locals, operands);
      checkHandlers(stackMap, thisUninitialized);
      context.frame.reset(currentLocals, operands);
    }
  }

  private void checkHandlers(StackMap stackMap, boolean thisUninitialized) {
    context.budget.spend(handlers.size());
    for (int i = 0; i < handlers.size(); i++) {
      ExceptionHandler handler = handlers.get(i);
      if (!handler.covers(context.bci) || acceptedLocals[i] == context.frame.locals()) {
        continue;
      }
      if (context.attribute.maxStack() == 0) {
        throw frame.overflow();
      }
      Type[] operands = {context.caughtBy(handler)};
      String conflict =
          frame.conflictWith(frameAt(stackMap, handler.handlerPc()), operands, thisUninitialized);
      if (conflict != null) {
        throw context.reject(
            "Stack map does not match the one at exception handler " + handler.handlerPc(),
            conflict);
      }
      acceptedLocals[i] = context.frame.locals();
    }
  }
}
