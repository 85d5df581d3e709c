package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.launch.Swaps;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.swap.Instrumenting;
import dev.belljar.vm.swap.SwapResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The command RedefineClasses. A swap runs loaders and initialisers, which may wait for a suspended
 * thread. So it has a thread of its own, and the debugger can still resume the guest or leave it.
 */
final class Redefining {
  private final Command command;
  private final DebugAgent agent;
  private final Map<VmClass, byte[]> classFiles = new LinkedHashMap<>();

  /** The mirrors keep their classes loaded until the swap is over. */
  private final List<Value> mirrors = new ArrayList<>();

  Redefining(Command command) {
    this.command = command;
    agent = command.agent();
    GuestThread current = command.thread();
    for (int left = command.in().count(); left > 0; left--) {
      VmClass type = command.in().type();
      byte[] bytes = command.in().bytes();
      ErrorCode.INVALID_CLASS.unless(Instrumenting.isModifiable(type));
      checkFile(type, bytes);
      classFiles.put(type, bytes);
      mirrors.add(new Value(current, Kind.REFERENCE, Mirrors.of(current, type)));
    }
  }

  void start() {
    ErrorCode.ALREADY_INVOKING.unless(!agent.isRedefining.getAndSet(true));
    Isolate isolate = command.thread().isolate();
    GuestThread worker = isolate.threads().create(isolate.options().stackSize(), true);
    if (worker != null) agent.suspensions.ignore(worker);
    if (worker == null || !isolate.threads().start(worker, this::run)) {
      agent.isRedefining.set(false);
      throw ErrorCode.OUT_OF_MEMORY.failure();
    }
    command.answerLater();
  }

  private void run(GuestThread worker) {
    worker.isolate().meter().leaveOutCurrentThread();
    Session session = command.session();
    SwapResult result = Swaps.redefine(worker, classFiles);
    // Debuggers count on losing these breakpoints, and set them again.
    if (result instanceof SwapResult.Applied) session.remove(worker, this::isBreakpointInOldCode);
    mirrors.forEach(Value::release);
    agent.isRedefining.set(false);
    if (result instanceof SwapResult.Refused(String reason)) {
      agent.options.notices().accept("not swapped: " + reason);
      session.refuse(command.id(), errorFor(reason));
      return;
    }
    // JDWP has no reply for a swap that has only partly taken effect.
    for (String edit : ((SwapResult.Applied) result).unfinished())
      agent.options.notices().accept("a restart is needed: " + edit);
    session.send(command.out().asReply(command.id(), 0));
  }

  private boolean isBreakpointInOldCode(EventRequest request) {
    return request.kind() == EventKind.BREAKPOINT
        && request.filter(Filter.At.class) instanceof Filter.At(Location at)
        && classFiles.containsKey(at.method().holder());
  }

  private static ErrorCode errorFor(String reason) {
    if (reason.contains("VerifyError")) return ErrorCode.FAILS_VERIFICATION;
    if (reason.contains("ClassCircularityError") || reason.contains("extend itself"))
      return ErrorCode.CIRCULAR_CLASS_DEFINITION;
    return ErrorCode.SCHEMA_CHANGE_NOT_IMPLEMENTED;
  }

  private void checkFile(VmClass type, byte[] bytes) {
    boolean preview = command.thread().isolate().options().enablePreview();
    try {
      String name = ClassFileParser.parse(bytes, type.name(), preview).name();
      ErrorCode.NAMES_DONT_MATCH.unless(name.equals(type.name()));
    } catch (LinkageFailure failure) {
      boolean isVersion = failure.errorClass().endsWith("UnsupportedClassVersionError");
      throw (isVersion ? ErrorCode.UNSUPPORTED_VERSION : ErrorCode.INVALID_CLASS_FORMAT).failure();
    }
  }
}
