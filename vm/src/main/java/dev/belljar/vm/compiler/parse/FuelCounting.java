package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.Metering;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.DeoptPoint;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.support.FuelCalls;

/** Builds the instructions of {@link Metering}. A checkpoint that finds no fuel deoptimises. */
final class FuelCounting {

  private static final HostMethod SPEND_ON_ELEMENTS = method("spendOnElements");
  private static final HostMethod STACK_ROOM = method("stackRoom");
  private static final HostMethod SET_STACK_ROOM = method("setStackRoom");

  private FuelCounting() {}

  private static HostMethod method(String name) {
    return HostMethod.of(FuelCalls.class, name);
  }

  static void parse(Activation frame, int instruction) {
    GraphBuilder builder = frame.parser.builder;
    Node price = builder.intConstant(Instruction.operand(instruction));
    Node none = builder.intConstant(0);
    int weight = Metering.frameWeight(frame.body);
    switch (Instruction.opcode(instruction)) {
      case Metering.SPEND -> builder.add(Op.SPEND, Kind.VOID, null, price, none);
      case Metering.CHECKPOINT -> checkpoint(frame, price, none);
      case Metering.DESCEND -> checkpoint(frame, price, builder.intConstant(weight));
      case Metering.ASCEND ->
          builder.add(Op.SPEND, Kind.VOID, null, none, builder.intConstant(-weight));
      case Metering.SPEND_ON_ARRAY -> spendOnElements(builder, frame.peek());
      case Metering.PUSH_ROOM -> frame.push(call(builder, STACK_ROOM));
      default -> call(builder, SET_STACK_ROOM, frame.pop(Kind.INT));
    }
  }

  static void spendOnElements(GraphBuilder builder, Node count) {
    call(builder, SPEND_ON_ELEMENTS, count);
  }

  private static void checkpoint(Activation frame, Node price, Node room) {
    GraphBuilder builder = frame.parser.builder;
    builder.guard(
        builder.add(Op.CHECKPOINT, Kind.INT, null, price, room),
        Condition.NOT_EQUAL,
        builder.intConstant(0),
        () -> frame.deoptimizeBefore(DeoptPoint.Reason.CHECKPOINT));
  }

  private static Node call(GraphBuilder builder, HostMethod method, Node... arguments) {
    Node node = builder.graph.create(Op.HOST_CALL, method.result(), arguments);
    node.subject = method;
    node.touchesCount = true;
    node.writes = Node.Writes.NOTHING;
    return builder.place(node);
  }
}
