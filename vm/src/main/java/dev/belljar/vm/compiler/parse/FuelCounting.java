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
import dev.belljar.vm.fuel.Prices;

/** Builds the instructions of {@link Metering}. A checkpoint that finds no fuel deoptimises. */
final class FuelCounting {

  private static final HostMethod SPEND_ON_ELEMENTS =
      HostMethod.of(FuelCalls.class, "spendOnElements");

  private FuelCounting() {}

  static void parse(Activation frame, int instruction) {
    GraphBuilder builder = frame.parser.builder;
    int opcode = Instruction.opcode(instruction);
    int price = Instruction.operand(instruction);
    int weight = Metering.frameWeight(frame.body);
    if (opcode == Metering.CHECKPOINT || opcode == Metering.DESCEND) checkpoint(frame);
    switch (opcode) {
      case Metering.SPEND, Metering.CHECKPOINT -> spend(builder, price, 0);
      case Metering.DESCEND -> spend(builder, price, weight);
      case Metering.ASCEND -> spend(builder, 0, -weight);
      case Metering.SPEND_ON_ARRAY -> spendOnElements(builder, frame.peek());
      case Metering.PUSH_ROOM -> frame.push(builder.add(Op.STACK_ROOM, Kind.INT, null));
      case Metering.POP_ROOM ->
          builder.add(Op.SET_STACK_ROOM, Kind.VOID, null, frame.pop(Kind.INT));
      default -> {} // Compiled code has tried the shortcut already.
    }
  }

  static void spend(GraphBuilder builder, long fuel, long room) {
    int size = builder.size();
    builder.add(
        Op.SPEND,
        Kind.VOID,
        null,
        builder.intConstant((int) fuel),
        builder.intConstant((int) room));
    builder.graph.countingNodes += builder.size() - size;
  }

  static void spendOnElements(GraphBuilder builder, Node count) {
    if (Node.isSmallLength(count)) {
      spend(builder, Prices.ofElements(count.number), 0);
      return;
    }
    Node call = builder.graph.create(Op.HOST_CALL, Kind.VOID, count);
    call.subject = SPEND_ON_ELEMENTS;
    call.touchesCount = true;
    call.writes = Node.Writes.NOTHING;
    builder.place(call);
  }

  static void checkpoint(Activation frame) {
    GraphBuilder builder = frame.parser.builder;
    int size = builder.size();
    builder.guard(
        builder.add(Op.CHECKPOINT, Kind.INT, null, builder.graph.constant(Kind.LONG, 0)),
        Condition.NOT_EQUAL,
        builder.intConstant(0),
        () -> frame.deoptimizeBefore(DeoptPoint.Reason.CHECKPOINT));
    builder.graph.countingNodes += builder.size() - size;
  }
}
