package dev.belljar.vm.swap;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Handler;
import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.MethodInfo;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A static initialiser or a constructor, divided so that parts of it can run without the rest.
 *
 * <p>The code falls into statements at each point that no operand, live variable, jump or handler
 * crosses. To jump over a statement therefore leaves the types as they were verified.
 */
final class Statements {
  private static final int MAX_FOLLOWED = 64;

  /**
   * The instructions from start up to end. It names only members of its own class: statics in a
   * static initialiser, and instance members in a constructor.
   *
   * @param writes includes what the called methods write, to which code may leave its assignments
   * @param helpers the text of each method of the class that it calls, directly or not
   */
  record Statement(
      int start,
      int end,
      String text,
      boolean usesArguments,
      Set<String> reads,
      Set<String> writes,
      Set<String> calls,
      Set<String> helpers) {
    boolean uses(Set<String> fields) {
      return !Collections.disjoint(reads, fields) || !Collections.disjoint(writes, fields);
    }

    /** The fields that it assigns, or else those that it reads and so may fill. */
    Set<String> targets() {
      return writes.isEmpty() ? reads : writes;
    }

    boolean initializes(Set<String> fields) {
      return !Collections.disjoint(targets(), fields);
    }

    /** Differs between two versions if the statement or one of its helpers has been edited. */
    String textWithHelpers() {
      return text + helpers;
    }
  }

  final MethodInfo method;
  final MethodBody body;

  /** Without the final {@code return}. */
  final List<Statement> all = new ArrayList<>();

  private final ClassFile file;
  private final boolean isStatic;

  /** The code must have been verified. */
  Statements(ClassFile file, MethodInfo method, MethodBody body) {
    this.file = file;
    this.method = method;
    this.body = body;
    isStatic = Modifier.isStatic(method.accessFlags());
    BitSet starts = starts();
    starts.set(body.length());
    for (int start = 0, end; (end = starts.nextSetBit(start + 1)) > 0; start = end) {
      if (body.opcode(start) == RETURN) continue;
      Statement statement =
          new Statement(
              start,
              end,
              CodeText.of(file, body, start, end),
              IntStream.range(start, end).anyMatch(this::touchesArgument),
              new TreeSet<>(),
              new TreeSet<>(),
              new TreeSet<>(),
              new TreeSet<>());
      note(statement, body, start, end, new HashSet<>());
      all.add(statement);
    }
  }

  static List<Statements> ofConstructors(ClassFile file) {
    return named("<init>", file);
  }

  /** Empty without a static initialiser. */
  static List<Statement> ofInitializer(ClassFile file) {
    return named("<clinit>", file).stream().flatMap(each -> each.all.stream()).toList();
  }

  static List<Statements> named(String name, ClassFile file) {
    return file.methods().stream()
        .filter(method -> method.name().equals(name) && method.code() != null)
        .map(method -> new Statements(file, method, CodeText.decode(file, method)))
        .toList();
  }

  boolean writes(String field) {
    return all.stream().anyMatch(each -> each.writes.contains(field));
  }

  /** Whether a constructor begins with {@code this(...)}. */
  boolean delegates() {
    int unmatched = 0;
    for (int pc = 0; pc < body.length(); pc++) {
      if (body.opcode(pc) == NEW && file.pool().className(body.poolIndex(pc)).equals(file.name()))
        unmatched--;
      if (body.opcode(pc) == INVOKESPECIAL && ownMember(body, pc).equals("<init>")) unmatched++;
    }
    return unmatched > 0;
  }

  /** The code with only the wanted statements, whose instructions the editor gives. */
  MethodBody keeping(Predicate<Statement> wanted, IntUnaryOperator instructionAt) {
    Map<Integer, Integer> skips = new HashMap<>();
    for (Statement each : all)
      if (!wanted.test(each))
        skips.put(each.start, each.end == body.length() ? RETURN : Instruction.of(GOTO, each.end));
    return body.edited(pc -> skips.getOrDefault(pc, instructionAt.applyAsInt(pc)), cases -> cases);
  }

  /** The name of the member that an instruction refers to. Empty unless it is the class's own. */
  String ownMember(MethodBody code, int pc) {
    if (code.opcode(pc) < GETSTATIC || code.opcode(pc) > INVOKEINTERFACE) return "";
    ConstantPool pool = file.pool();
    int index = code.poolIndex(pc);
    boolean isOwn = pool.className(pool.memberClassIndex(index)).equals(file.name());
    return isOwn ? pool.memberName(index) : "";
  }

  private void note(
      Statement statement, MethodBody code, int start, int end, Set<MethodInfo> followed) {
    for (int pc = start; pc < end; pc++) {
      int opcode = code.opcode(pc);
      String name = ownMember(code, pc);
      boolean namesStatic = opcode <= PUTSTATIC || opcode == INVOKESTATIC;
      if (name.isEmpty() || name.equals("<init>")) continue;
      if (opcode == INVOKESTATIC || (opcode > PUTFIELD && !isStatic))
        follow(statement, name, file.pool().memberDescriptor(code.poolIndex(pc)), followed);
      if (namesStatic != isStatic) continue;
      if (opcode > PUTFIELD) statement.calls.add(name);
      else if (opcode == PUTSTATIC || opcode == PUTFIELD) statement.writes.add(name);
      else if (code == body) statement.reads.add(name);
    }
  }

  private void follow(
      Statement statement, String name, String descriptor, Set<MethodInfo> followed) {
    for (MethodInfo callee : file.methods()) {
      if (!callee.name().equals(name) || !callee.descriptor().equals(descriptor)) continue;
      if (callee.code() == null || followed.size() >= MAX_FOLLOWED || !followed.add(callee)) return;
      MethodBody code = CodeText.decode(file, callee);
      statement.helpers.add(CodeText.of(file, code, 0, code.length()));
      note(statement, code, 0, code.length(), followed);
    }
  }

  private boolean touchesArgument(int pc) {
    int variable = CodeText.variableAt(body, pc);
    return variable > 0 && variable < body.signature().slots();
  }

  private BitSet starts() {
    BitSet starts = new BitSet();
    BitSet[] live = liveVariables();
    for (int pc = 0; pc < body.length(); pc++) {
      if (live[pc].length() <= body.signature().slots()
          && body.states().isReachable(pc)
          && body.states().kindsBefore(pc).length == body.maxLocals()) starts.set(pc);
    }
    for (int pc = 0; pc < body.length(); pc++) {
      int from = pc;
      body.forEachSuccessor(
          pc, to -> starts.clear(Math.min(from, to) + 1, to > from ? to : from + 1));
    }
    for (Handler handler : body.handlers())
      starts.clear(
          Math.min(handler.start(), handler.target()) + 1,
          Math.max(handler.end(), handler.target() + 1));
    return starts;
  }

  private BitSet[] liveVariables() {
    BitSet[] live = new BitSet[body.length()];
    Arrays.setAll(live, _ -> new BitSet());
    for (boolean changed = body.maxLocals() > 0; changed; ) {
      changed = false;
      for (int pc = body.length() - 1; pc >= 0; pc--) {
        BitSet before = new BitSet();
        body.forEachSuccessor(pc, next -> before.or(live[next]));
        int variable = CodeText.variableAt(body, pc);
        if (variable >= 0) before.set(variable, !Instruction.isStore(body.opcode(pc)));
        for (Handler handler : body.handlers())
          if (handler.covers(pc)) before.or(live[handler.target()]);
        changed |= !before.equals(live[pc]);
        live[pc] = before;
      }
    }
    return live;
  }
}
