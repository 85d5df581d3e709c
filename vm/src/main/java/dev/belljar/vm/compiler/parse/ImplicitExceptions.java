package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.runtime.Exceptions;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Turns a failing check into a plain jump, where the handler is in the same graph and never looks
 * at the exception. The exception, with its message and stack trace, is then never made.
 */
final class ImplicitExceptions {
  private record Catch(Activation activation, Handler handler) {}

  private final Parser parser;
  private final GraphBuilder builder;

  ImplicitExceptions(Parser parser) {
    this.parser = parser;
    this.builder = parser.builder;
  }

  /** Takes the arguments of {@link GraphBuilder#check}. Returns false if the check has to throw. */
  boolean tryBranch(
      Node left, Condition condition, Node right, HostMethod fault, Node[] arguments) {
    String exception = exceptionOf(fault);
    Catch target = exception == null ? null : findIgnoringHandler(exception);
    if (target == null) return false;
    // A range check usually stands for the null check too, which throws something else.
    if (fault.equals(HostMethods.BAD_ELEMENT)) parser.types.nonNull(arguments[1]);
    builder.guard(left, condition, right, () -> target.activation.catchNothing(target.handler));
    return true;
  }

  private static @Nullable String exceptionOf(HostMethod fault) {
    if (fault.equals(HostMethods.NULL_POINTER)) return Exceptions.NULL_POINTER;
    if (fault.equals(HostMethods.BAD_ELEMENT)) return "java/lang/ArrayIndexOutOfBoundsException";
    if (fault.equals(HostMethods.DIVISION_BY_ZERO)) return "java/lang/ArithmeticException";
    return fault.equals(HostMethods.CLASS_CAST) ? "java/lang/ClassCastException" : null;
  }

  /** The handler that JVMS 2.10 selects, if it has run before and drops its exception. */
  private @Nullable Catch findIgnoringHandler(String exception) {
    for (Activation each = builder.activation; each != null; each = each.caller) {
      for (Handler handler : each.body.controlFlow().blockAt(each.pc).handlers) {
        VmClass caught = each.code.caughtType(handler);
        if (caught == null || !parser.links.needsNoTest(each, each.code.placeOf(handler)))
          return null;
        if (!parser.thread.jdkClass(exception).isSubtypeOf(caught)) continue;
        return each.isAhead(handler.target())
                && each.code.profile.wasReached(handler.target())
                && dropsException(each.body, handler.target())
            ? new Catch(each, handler)
            : null;
      }
    }
    return null;
  }

  private static boolean dropsException(MethodBody body, int pc) {
    if (body.opcode(pc) != Opcodes.ASTORE) return body.opcode(pc) == Opcodes.POP;
    return !body.controlFlow().liveBefore(pc + 1).get(Instruction.index(body.instruction(pc)));
  }
}
