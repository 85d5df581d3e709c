package dev.belljar.vm.bytecode;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.OperandKinds;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Removes {@code jsr} and {@code ret} from verified code, so that every slot has one kind at each
 * instruction.
 *
 * <p>It follows the code while tracking which slots hold which return addresses, and makes one copy
 * of an instruction for each such arrangement that reaches it. Within a copy a {@code ret} has a
 * known target and becomes a {@code goto}. This needs no notion of where a subroutine ends, so it
 * copes with those that are left by a jump or an exception. Addresses that no {@code ret} can read
 * any more are forgotten, which lets the copies join again.
 */
final class Subroutines {
  private static final int MAX_LENGTH = Character.MAX_VALUE;
  private static final long MAX_WORK = 20_000_000;

  /** The instructions that are reached with one arrangement of return addresses. */
  private static final class Copy {
    /** Return addresses by slot, where the operands come after the locals. */
    final Map<Integer, Integer> addresses;

    final BitSet pcs = new BitSet();

    Copy(Map<Integer, Integer> addresses) {
      this.addresses = addresses;
    }
  }

  private record Point(int pc, Copy copy) {}

  private final MethodBody body;

  /** For each instruction, the locals that a later {@code ret} may read. */
  private final BitSet[] liveAddresses;

  /** Keyed by text, because maps of small numbers hash badly and text stays fast even so. */
  private final Map<String, Copy> copies = new LinkedHashMap<>();

  private final Deque<Point> pending = new ArrayDeque<>();

  /** For each instruction, the first free slot. The verifier has made it the same in all copies. */
  private final int[] tops;

  private final Map<Point, Integer> newPcs = new HashMap<>();
  private int pointCount;
  private long work;

  private Subroutines(MethodBody body) {
    this.body = body;
    this.tops = new int[body.length()];
    this.liveAddresses = new BitSet[body.length()];
    Arrays.setAll(liveAddresses, _ -> new BitSet());
  }

  /**
   * @throws LinkageFailure if the copies would be too many
   */
  static MethodBody inline(MethodBody body) {
    Subroutines subroutines = new Subroutines(body);
    subroutines.findLiveAddresses();
    subroutines.explore();
    return subroutines.emit(subroutines.layOut());
  }

  private void findLiveAddresses() {
    BitSet liveAfterAnyCall = new BitSet();
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int pc = body.length() - 1; pc >= 0; pc--) {
        BitSet live = new BitSet();
        IntConsumer include = next -> include(live, next);
        int opcode = body.opcode(pc);
        if (opcode == RET) {
          live.or(liveAfterAnyCall);
          live.set(local(pc));
        } else if (opcode == JSR) {
          include.accept(Instruction.operand(body.instruction(pc)));
          int before = liveAfterAnyCall.cardinality();
          include(liveAfterAnyCall, pc + 1);
          changed |= liveAfterAnyCall.cardinality() != before;
        } else {
          body.forEachSuccessor(pc, include);
          if (Instruction.isStore(opcode)) {
            live.clear(local(pc));
          }
        }
        forEachHandler(pc, include);
        spend(1 + live.size() / Long.SIZE);
        changed |= !live.equals(liveAddresses[pc]);
        liveAddresses[pc] = live;
      }
    }
  }

  private void include(BitSet live, int pc) {
    // Code that is never reached may run off the end.
    if (pc < body.length()) {
      spend(1 + liveAddresses[pc].size() / Long.SIZE);
      live.or(liveAddresses[pc]);
    }
  }

  private void forEachHandler(int pc, IntConsumer action) {
    spend(body.handlers().size() / 8);
    for (Handler handler : body.handlers()) {
      if (handler.covers(pc)) {
        action.accept(handler.target());
      }
    }
  }

  private void explore() {
    reach(pointAt(0, new TreeMap<>(), 0), body.maxLocals());
    while (!pending.isEmpty()) {
      Point point = pending.remove();
      int top = topAfter(point.pc);
      forEachHandler(
          point.pc, target -> reach(handlerPoint(point.copy, target), body.maxLocals() + 1));
      if (isCallOrReturn(point.pc)) {
        reach(jumpTarget(point), top);
      } else {
        body.forEachSuccessor(point.pc, next -> reach(successor(point, next), top));
      }
    }
  }

  private void reach(Point point, int top) {
    BitSet reached = point.copy.pcs;
    if (!reached.get(point.pc)) {
      requireSmall(++pointCount <= MAX_LENGTH);
      spend(reached.isEmpty() ? body.length() / Integer.SIZE + body.handlers().size() : 1);
      reached.set(point.pc);
      tops[point.pc] = top;
      pending.add(point);
    }
  }

  private int topAfter(int pc) {
    int opcode = body.opcode(pc);
    if (isCallOrReturn(pc)) {
      return tops[pc] + (opcode == JSR ? 1 : 0);
    }
    if (StackEffect.isShuffle(opcode)) {
      return tops[pc] + (opcode == SWAP ? 0 : OperandKinds.shuffledSlots(opcode));
    }
    StackEffect effect = StackEffect.of(body, pc);
    return tops[pc] - effect.taken() + effect.result().slots();
  }

  /** Where control arrives, and with which addresses, when an instruction passes it on. */
  private Point successor(Point from, int next) {
    int opcode = body.opcode(from.pc);
    int top = tops[from.pc];
    SortedMap<Integer, Integer> addresses = new TreeMap<>(from.copy.addresses);
    if (opcode == JSR) {
      addresses.put(top, from.pc + 1);
    } else if (opcode == RET) {
      addresses.values().removeIf(address -> address == next);
    } else if (Instruction.isStore(opcode)) {
      put(addresses, local(from.pc), from.copy.addresses.get(top - 1));
    } else if (StackEffect.isShuffle(opcode)) {
      // No shuffle reaches more than four slots down or two up.
      int[] sources = {top - 4, top - 3, top - 2, top - 1, top, top + 1};
      int end = StackEffect.shuffle(opcode, sources, 4);
      for (int i = 0; i < end; i++) {
        put(addresses, top - 4 + i, from.copy.addresses.get(sources[i]));
      }
    }
    return pointAt(next, addresses, topAfter(from.pc));
  }

  private static void put(Map<Integer, Integer> addresses, int slot, @Nullable Integer address) {
    addresses.compute(slot, (_, _) -> address);
  }

  private Point jumpTarget(Point point) {
    int instruction = body.instruction(point.pc);
    Integer next =
        body.opcode(point.pc) == JSR
            ? Integer.valueOf(Instruction.operand(instruction))
            : point.copy.addresses.get(local(point.pc));
    if (next == null) {
      throw new LinkageFailure(
          LinkageFailure.VERIFY_ERROR,
          "Illegal return from subroutine at offset " + body.bci(point.pc));
    }
    return successor(point, next);
  }

  private Point handlerPoint(Copy copy, int target) {
    return pointAt(target, new TreeMap<>(copy.addresses), body.maxLocals());
  }

  private Point pointAt(int pc, SortedMap<Integer, Integer> addresses, int top) {
    spend(4 + 16 * addresses.size());
    addresses
        .keySet()
        .removeIf(slot -> slot < body.maxLocals() ? !liveAddresses[pc].get(slot) : slot >= top);
    return new Point(pc, copies.computeIfAbsent(addresses.toString(), _ -> new Copy(addresses)));
  }

  /** Gives each point its place, copy by copy, and returns the total length. */
  private int layOut() {
    int length = 0;
    for (Point point : points()) {
      newPcs.put(point, length);
      length += body.opcode(point.pc) == JSR || continuation(point) != null ? 2 : 1;
    }
    requireSmall(length <= MAX_LENGTH);
    spend((long) length * (body.maxLocals() + body.maxStack()) / 8); // What FrameStates may hold.
    return length;
  }

  private List<Point> points() {
    List<Point> points = new ArrayList<>();
    for (Copy copy : copies.values()) {
      copy.pcs.stream().forEach(pc -> points.add(new Point(pc, copy)));
    }
    return points;
  }

  /** The next instruction if it lies in another copy, so that a {@code goto} must lead there. */
  private @Nullable Point continuation(Point point) {
    if (isCallOrReturn(point.pc) || !Instruction.fallsThrough(body.opcode(point.pc))) {
      return null;
    }
    Point next = successor(point, point.pc + 1);
    return next.copy == point.copy ? null : next;
  }

  private MethodBody emit(int length) {
    int[] instructions = new int[length];
    char[] bcis = new char[length];
    List<Switch> switches = new ArrayList<>();
    for (Point point : points()) {
      int start = newPc(point);
      int end = start;
      if (body.opcode(point.pc) != RET) {
        instructions[end++] = translate(point, switches);
      }
      Point next = isCallOrReturn(point.pc) ? jumpTarget(point) : continuation(point);
      if (next != null) {
        instructions[end++] = Instruction.of(GOTO, newPc(next));
      }
      Arrays.fill(bcis, start, end, (char) body.bci(point.pc));
    }
    return body.with(instructions, bcis, copyHandlers(), switches.toArray(new Switch[0]));
  }

  private int translate(Point point, List<Switch> switches) {
    int instruction = body.instruction(point.pc);
    int opcode = body.opcode(point.pc);
    IntUnaryOperator moved = target -> newPc(successor(point, target));
    if (opcode == JSR) {
      return Instruction.of(ACONST_NULL, 0); // Stands in for the address, which is never read.
    }
    if (Instruction.isSwitch(opcode)) {
      Switch original = body.switchAt(point.pc);
      int[] targets = Arrays.stream(original.targets()).map(moved).toArray();
      switches.add(
          new Switch(original.keys(), targets, moved.applyAsInt(original.defaultTarget())));
      return Instruction.of(opcode, switches.size() - 1);
    }
    return Instruction.isBranch(opcode)
        ? Instruction.of(opcode, moved.applyAsInt(Instruction.operand(instruction)))
        : instruction;
  }

  private List<Handler> copyHandlers() {
    List<Handler> handlers = new ArrayList<>();
    for (Copy copy : copies.values()) {
      for (Handler handler : body.handlers()) {
        int first = copy.pcs.nextSetBit(handler.start());
        if (handler.covers(first)) {
          int start = newPc(new Point(first, copy));
          int last = newPc(new Point(copy.pcs.previousSetBit(handler.end() - 1), copy));
          int target = newPc(handlerPoint(copy, handler.target()));
          handlers.add(new Handler(start, last + 1, target, handler.catchTypeIndex()));
        }
      }
      requireSmall(handlers.size() <= MAX_LENGTH);
    }
    return List.copyOf(handlers);
  }

  private int newPc(Point point) {
    return Objects.requireNonNull(newPcs.get(point));
  }

  private boolean isCallOrReturn(int pc) {
    return body.opcode(pc) == JSR || body.opcode(pc) == RET;
  }

  private int local(int pc) {
    return Instruction.index(body.instruction(pc));
  }

  private void spend(long amount) {
    work += amount;
    requireSmall(work <= MAX_WORK);
  }

  private static void requireSmall(boolean isSmall) {
    if (!isSmall) {
      throw new LinkageFailure(
          "java/lang/LinkageError", "A method is too large once its jsr subroutines are expanded");
    }
  }
}
