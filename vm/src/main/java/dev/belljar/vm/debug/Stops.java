package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Instruction;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.runtime.GuestThread;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Works out the instructions at which requests may have an event, and throws away the compiled code
 * that has other stops. All other instructions run at full speed.
 */
final class Stops {
  private static final BitSet NONE = new BitSet();

  private final DebugAgent agent;

  /** Those that affect code. It changes only while the world is stopped. */
  private List<EventRequest> requests = List.of();

  private boolean watchesExceptions;

  Stops(DebugAgent agent) {
    this.agent = agent;
  }

  boolean watchesExceptions() {
    return watchesExceptions;
  }

  /** The pcs. Do not modify. */
  BitSet in(VmMethod method) {
    BitSet known = method.stops;
    if (known == null) method.stops = known = find(method);
    return known;
  }

  private BitSet find(VmMethod method) {
    if (method.info().code() == null || !method.source().mayRun()) return NONE;
    BitSet stops = new BitSet();
    for (EventRequest request : requests) {
      if (request.kind() == EventKind.EXCEPTION || !request.admits(method)) continue;
      for (int pc = 0; pc < method.body().length(); pc++)
        if (Location.startsAt(method, pc) && mayHaveEvent(request, method, pc)) stops.set(pc);
    }
    return stops.isEmpty() ? NONE : stops;
  }

  private static boolean mayHaveEvent(EventRequest request, VmMethod method, int pc) {
    MethodBody body = method.body();
    return switch (request.kind()) {
      case BREAKPOINT ->
          request.filter(Filter.At.class) instanceof Filter.At(Location at)
              && at.bci() == body.bci(pc);
      case METHOD_ENTRY -> pc == Location.entryOf(method);
      case METHOD_EXIT, METHOD_EXIT_WITH_RETURN_VALUE ->
          Instruction.isReturn(new Location(method, body.bci(pc)).opcode());
      default ->
          request.kind() == fieldEventOf(body.opcode(pc))
              && (!(request.filter(Filter.OfField.class) instanceof Filter.OfField(VmField field))
                  || field.name().equals(body.pool().memberName(body.poolIndex(pc))));
    };
  }

  /** Null unless the instruction accesses a field. */
  static @Nullable EventKind fieldEventOf(int opcode) {
    return switch (opcode) {
      case Opcodes.GETFIELD, Opcodes.GETSTATIC -> EventKind.FIELD_ACCESS;
      case Opcodes.PUTFIELD, Opcodes.PUTSTATIC -> EventKind.FIELD_MODIFICATION;
      default -> null;
    };
  }

  /** Takes up the requests of the debugger that is attached now, if there is one. */
  void refresh(GuestThread current) {
    try (var _ = current.isolate().collector().stopTheWorld(current)) {
      Session session = agent.session();
      Set<EventRequest> addedOrGone = new HashSet<>(requests);
      requests =
          session == null
              ? List.of()
              : session.requests().stream().filter(each -> each.kind().affectsCode()).toList();
      for (EventRequest each : requests) if (!addedOrGone.remove(each)) addedOrGone.add(each);
      List<EventRequest> news = List.copyOf(addedOrGone);
      boolean watched = watchesExceptions;
      watchesExceptions = requests.stream().anyMatch(each -> each.kind() == EventKind.EXCEPTION);
      Set<VmClass> changed = new HashSet<>();
      forEachMethod(
          current,
          method -> {
            BitSet old = method.stops;
            // An IDE may stand in for one method breakpoint with thousands of line breakpoints.
            if (old == null || news.stream().noneMatch(each -> each.admits(method))) return;
            method.stops = find(method);
            if (old.equals(method.stops)) return;
            changed.add(method.holder());
            discardCode(method, null);
          });
      if (watched != watchesExceptions) discardCode(current, null);
      else if (!changed.isEmpty()) discardCode(current, changed);
    }
  }

  /**
   * @param inlined the classes whose methods the code must include, or null for all code
   */
  void discardCode(GuestThread current, @Nullable Set<VmClass> inlined) {
    try (var _ = current.isolate().collector().stopTheWorld(current)) {
      forEachMethod(current, method -> discardCode(method, inlined));
      agent.deoptimizeFrames();
    }
  }

  private static void discardCode(VmMethod method, @Nullable Set<VmClass> inlined) {
    if (method.ownBaseline() instanceof InterpretedCode code) code.invalidateCompiledCode(inlined);
  }

  static void forEachMethod(GuestThread current, Consumer<VmMethod> action) {
    for (VmClass type : current.classes.known())
      for (VmMethod method : type.ownMethods()) action.accept(method);
  }
}
