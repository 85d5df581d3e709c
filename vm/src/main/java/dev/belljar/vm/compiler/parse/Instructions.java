package dev.belljar.vm.compiler.parse;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Arithmetic;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.Metering;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.bytecode.StackEffect;
import dev.belljar.vm.bytecode.Switch;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.interpreter.InvokeSite;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates an activation's instructions, one at a time. */
final class Instructions {
  private final Activation frame;
  private final MethodBody body;
  private final InterpretedCode code;
  private final GraphBuilder builder;
  private final Parser parser;

  /** The results of {@code new} whose constructor has not been called. */
  private final Set<Node> unconstructed = new HashSet<>();

  Instructions(Activation frame) {
    this.frame = frame;
    this.body = frame.body;
    this.code = frame.code;
    this.parser = frame.parser;
    this.builder = parser.builder;
  }

  void parse() {
    if (builder.debug != null && !builder.debug.reaches(frame)) return;
    parser.swapGuards.before(frame);
    int instruction = body.instruction(frame.pc);
    int opcode = Instruction.opcode(instruction);
    int index = Instruction.index(instruction);
    if (Instruction.isLoad(opcode)) frame.push(frame.local(index));
    else if (Instruction.isStore(opcode))
      frame.setLocal(index, frame.pop(StackEffect.kindInFamily(opcode, ISTORE)));
    else if (Arithmetic.handles(opcode)) arithmetic(opcode);
    else if (Instruction.isInvoke(opcode)) invoke();
    else if (opcode == GOTO) frame.jump(Instruction.operand(instruction));
    else if (Instruction.isBranch(opcode)) branch(opcode, Instruction.operand(instruction));
    else if (Instruction.isReturn(opcode)) frame.returnValue(frame.method().signature().result());
    else if (StackEffect.isShuffle(opcode)) frame.shuffle(opcode);
    else if (opcode >= IALOAD && opcode <= SALOAD)
      loadElement(StackEffect.kindInFamily(opcode, IALOAD));
    else if (opcode >= IASTORE && opcode <= SASTORE)
      storeElement(StackEffect.kindInFamily(opcode, IASTORE));
    else if (Metering.handles(opcode)) FuelCounting.parse(frame, instruction);
    else other(opcode, instruction);
  }

  private void other(int opcode, int instruction) {
    switch (opcode) {
      case NOP -> {}
      case ACONST_NULL -> frame.push(builder.nullConstant());
      case SIPUSH -> frame.push(builder.intConstant(Instruction.operand(instruction)));
      case LCONST_0, LCONST_1, FCONST_0, FCONST_1, FCONST_2, DCONST_0, DCONST_1 ->
          frame.push(
              builder.graph.constant(
                  StackEffect.of(body, frame.pc).result(), Arithmetic.constant(opcode)));
      case LDC -> constant(Instruction.index(instruction));
      case POP, POP2 -> frame.drop(opcode - POP + 1);
      case IINC -> {
        int local = Instruction.index(instruction);
        frame.setLocal(
            local,
            builder.compute(
                IADD, frame.local(local), builder.intConstant(Instruction.increment(instruction))));
      }
      case TABLESWITCH, LOOKUPSWITCH -> choose(body.switchAt(frame.pc));
      case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> field(opcode);
      case NEW, NEWARRAY, ANEWARRAY, MULTIANEWARRAY -> allocate(opcode, instruction);
      case CHECKCAST, INSTANCEOF -> checkType(opcode);
      case ARRAYLENGTH -> frame.push(parser.accesses.length(popNonNull()));
      case ATHROW -> frame.raise(popNonNull());
      case MONITORENTER -> {
        Node object = popNonNull();
        Node entry = builder.add(Op.HOST_CALL, Kind.INT, HostMethods.TRY_ENTER, object);
        entry.holds = 1;
        builder.add(Op.OR_ELSE, Kind.INT, HostMethods.MONITOR_ENTER, entry, object);
      }
      case MONITOREXIT -> {
        Node exit = builder.add(Op.HOST_CALL, Kind.INT, HostMethods.TRY_EXIT, popNonNull());
        exit.holds = -1;
        exit.touchesCount = true; // Waking a rival shortens the slice.
        builder.check(exit, Condition.NOT_EQUAL, builder.intConstant(0), HostMethods.NOT_OWNER);
      }
      default -> throw new IllegalArgumentException("opcode " + opcode);
    }
  }

  private Node popNonNull() {
    return parser.types.nonNull(frame.pop(Kind.REFERENCE));
  }

  private void arithmetic(int opcode) {
    if (Arithmetic.isUnary(opcode)) {
      frame.push(builder.compute(opcode, frame.pop(Arithmetic.firstOperand(opcode))));
      return;
    }
    Node right = frame.pop(Arithmetic.secondOperand(opcode));
    Node left = frame.pop(Arithmetic.firstOperand(opcode));
    if (Arithmetic.divides(opcode)) {
      Node sign =
          right.kind == Kind.INT
              ? right
              : builder.compute(LCMP, right, builder.graph.constant(Kind.LONG, 0));
      builder.check(
          sign, Condition.NOT_EQUAL, builder.intConstant(0), HostMethods.DIVISION_BY_ZERO);
    }
    frame.push(builder.compute(opcode, left, right));
  }

  private void branch(int opcode, int target) {
    Node right =
        opcode >= IFNULL
            ? builder.nullConstant()
            : opcode <= IFLE ? builder.intConstant(0) : frame.pop(Kind.INT);
    Node left = frame.pop(Kind.INT);
    Condition condition = Condition.ofBranch(opcode);
    Merge merge = builder.lastMerge;
    GraphBuilder.Cursor notTaken =
        merge != null && right.isConstant() && merge.canThreadBranchOn(left) && !frame.holds(left)
            ? merge.threadBranch(left, condition, right)
            : left.kind == Kind.REFERENCE
                ? parser.types.branchOnIdentity(left, condition, right)
                : builder.branch(left, condition, right);
    frame.jump(target);
    builder.resume(notTaken);
  }

  private void choose(Switch cases) {
    Node key = frame.pop(Kind.INT);
    if (key.isConstant()) {
      frame.jump(cases.targetBySearch((int) key.number));
      return;
    }
    builder.add(Op.SWITCH, Kind.VOID, cases.keys(), key);
    List<GraphBuilder.Cursor> sides = builder.split(cases.keys().length + 1);
    for (int i = 0; i < sides.size(); i++) {
      builder.resume(sides.get(i));
      frame.jump(i < cases.keys().length ? cases.targets()[i] : cases.defaultTarget());
    }
  }

  private void constant(int index) {
    ConstantPool pool = body.pool();
    Kind kind = StackEffect.constantKind(pool, index);
    VmClass linked = parser.links.check(frame, code.type(frame.pc));
    if (kind != Kind.REFERENCE && pool.tag(index) != ConstantPool.DYNAMIC) {
      frame.push(
          builder.graph.constant(kind, kind.isWide() ? pool.longBits(index) : pool.intBits(index)));
    } else if (linked == null) {
      frame.deoptimize();
    } else {
      frame.push(
          pool.tag(index) == ConstantPool.CLASS
              ? parser.statics.mirror(linked)
              : parser.statics.constant(frame.method().source(), index));
    }
  }

  private void field(int opcode) {
    VmField field = parser.links.check(frame, code.field(frame.pc));
    if (field == null) {
      frame.deoptimize();
    } else if (opcode == GETSTATIC || opcode == GETFIELD) {
      Node object =
          field.isStatic() ? parser.statics.initializedMirror(field.source()) : popNonNull();
      Node value = parser.accesses.get(object, field);
      frame.push(
          HandleIntrinsics.isCallSiteTarget(field)
              ? parser.handles.speculateOnTarget(frame, object, field, value)
              : value);
    } else {
      Node value = frame.pop(field.kind());
      parser.accesses.put(
          field.isStatic() ? parser.statics.initializedMirror(field.source()) : popNonNull(),
          field,
          value);
    }
  }

  private void loadElement(Kind kind) {
    Node index = frame.pop(Kind.INT);
    frame.push(parser.accesses.getElement(frame.pop(Kind.REFERENCE), index, kind));
  }

  private void storeElement(Kind kind) {
    if (kind == Kind.REFERENCE) speculateOnClass(frame.peek(2));
    Node value = frame.pop(kind);
    Node index = frame.pop(Kind.INT);
    Node array = frame.pop(Kind.REFERENCE);
    parser.accesses.checkIndex(array, index);
    if (kind == Kind.REFERENCE) parser.types.checkStore(array, value, likelyClass());
    // The JDK's own code, from javac, stores only 0 and 1 in a boolean array.
    if (kind == Kind.BYTE && !frame.holder().isOfImage())
      value = parser.types.narrowForArray(array, value);
    parser.accesses.putElement(array, index, kind, value);
  }

  private @Nullable VmClass likelyClass() {
    return parser.links.profileAt(frame).onlyClass();
  }

  /** Speculates that an operand has the one class that this instruction has met. */
  private void speculateOnClass(Node object) {
    VmClass likely = likelyClass();
    if (likely != null
        && !code.profile.site(frame.pc).hasMetNull()
        && frame.maySpeculate(code.profile.heat()))
      parser.types.speculateOnExactClass(object, likely, frame::deoptimize);
  }

  private void allocate(int opcode, int instruction) {
    VmClass type = parser.links.check(frame, code.type(frame.pc));
    if (type == null || (opcode == NEW && type.isAbstract())) {
      frame.deoptimize();
    } else if (opcode == NEW) {
      parser.statics.initialize(type);
      frame.push(parser.accesses.newInstance(type));
      if (frame.peek().op == Op.NEW) unconstructed.add(frame.peek());
    } else {
      Node[] lengths = new Node[opcode == MULTIANEWARRAY ? Instruction.dimensions(instruction) : 1];
      for (int i = lengths.length - 1; i >= 0; i--) lengths[i] = frame.pop(Kind.INT);
      frame.push(parser.accesses.newArray(type, lengths));
    }
  }

  private void checkType(int opcode) {
    VmClass type = parser.links.checkUnlessNull(frame, code.type(frame.pc));
    if (type == null) {
      // The instruction has only met null, so its class is not linked. Null passes a cast and
      // fails instanceof.
      GraphBuilder.Cursor isNull =
          builder.branch(frame.peek(), Condition.NOT_EQUAL, builder.nullConstant());
      frame.deoptimize();
      builder.resume(isNull);
      frame.drop(1);
      frame.push(opcode == CHECKCAST ? builder.nullConstant() : builder.intConstant(0));
    } else {
      if (parser.types.isKnownInstance(frame.peek(), type) == null) speculateOnClass(frame.peek());
      if (opcode == CHECKCAST) parser.types.checkCast(frame.peek(), type, likelyClass());
      else instanceOf(type);
    }
  }

  /**
   * Fuses {@code instanceof} with the branch that nearly always follows, so that each side knows
   * the answer.
   */
  private void instanceOf(VmClass type) {
    GraphBuilder.Cursor isNot =
        parser.types.branchOnInstance(frame.pop(Kind.REFERENCE), type, likelyClass());
    int next = body.opcode(frame.pc + 1);
    boolean isStop = builder.debug != null && builder.debug.stopsAt(frame, frame.pc + 1);
    if ((next != IFEQ && next != IFNE) || frame.startsBlock(frame.pc + 1) || isStop) {
      frame.push(parser.types.toBoolean(isNot));
      return;
    }
    frame.pc++;
    GraphBuilder.Cursor is = builder.suspend();
    builder.resume(next == IFNE ? is : isNot);
    frame.jump(Instruction.operand(body.instruction(frame.pc)));
    builder.resume(next == IFNE ? isNot : is);
  }

  private void invoke() {
    InvokeSite site = parser.links.check(frame, code.site(frame.pc));
    if (site == null) {
      frame.deoptimize();
      return;
    }
    Signature signature = body.callSignature(frame.pc);
    Node[] arguments = frame.popArguments(signature);
    if (arguments.length > 0 && unconstructed.contains(arguments[0])) {
      // The object is allocated only now, so that it is not live while the arguments are computed.
      // The early allocation is then dead code.
      Node early = arguments[0];
      arguments[0] = parser.accesses.newInstance(early.subject(VmClass.class));
      frame.replace(early, arguments[0]);
    }
    frame.push(parser.invocations.invoke(frame, site, signature, arguments));
  }
}
