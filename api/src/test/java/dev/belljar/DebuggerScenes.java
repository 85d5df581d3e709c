package dev.belljar;

import static com.sun.jdi.request.StepRequest.STEP_INTO;
import static com.sun.jdi.request.StepRequest.STEP_LINE;
import static com.sun.jdi.request.StepRequest.STEP_MIN;
import static com.sun.jdi.request.StepRequest.STEP_OUT;
import static com.sun.jdi.request.StepRequest.STEP_OVER;

import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.ArrayReference;
import com.sun.jdi.ArrayType;
import com.sun.jdi.ClassType;
import com.sun.jdi.Field;
import com.sun.jdi.InterfaceType;
import com.sun.jdi.InvocationException;
import com.sun.jdi.Method;
import com.sun.jdi.ModuleReference;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.PathSearchingVirtualMachine;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.ThreadGroupReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.ClassUnloadEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.ExceptionEvent;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.MethodExitEvent;
import com.sun.jdi.event.ModificationWatchpointEvent;
import com.sun.jdi.event.MonitorContendedEnterEvent;
import com.sun.jdi.event.MonitorContendedEnteredEvent;
import com.sun.jdi.event.MonitorWaitEvent;
import com.sun.jdi.event.MonitorWaitedEvent;
import com.sun.jdi.event.ThreadDeathEvent;
import com.sun.jdi.event.ThreadStartEvent;
import com.sun.jdi.event.WatchpointEvent;
import com.sun.jdi.request.EventRequest;
import dev.belljar.testing.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What a debugger does in each scene of {@code Subject}, from the call of {@code ready} on.
 * Together the scenes use every command set and every kind of event.
 */
final class DebuggerScenes {
  private static final String SUBJECT = "Subject";
  private static final String BOX = "Subject$Box";
  private static final String GREETER = "Subject$Greeter";

  /** Each with a method that is hot in it. */
  enum Scene {
    INLINED("outer", DebuggerScenes::inlined),
    CHANGES("outer", DebuggerScenes::changes),
    POPS("outer", DebuggerScenes::pops),
    RETURNS("outer", DebuggerScenes::returns),
    STEPS("walk", DebuggerScenes::steps),
    VALUES("use", DebuggerScenes::values),
    INVOCATIONS("use", DebuggerScenes::invocations),
    TYPES("use", DebuggerScenes::types),
    HEAP("use", DebuggerScenes::heap),
    WATCHPOINTS("use", DebuggerScenes::watchpoints),
    EXCEPTIONS("risky", DebuggerScenes::exceptions),
    CALLS("callAll", DebuggerScenes::calls),
    SPINNING("spin", DebuggerScenes::spinning),
    MONITORS("contend", DebuggerScenes::monitors),
    THREADS("nap", DebuggerScenes::threads),
    CLASSES(null, DebuggerScenes::classes),
    REDEFINITION("twice", DebuggerScenes::redefinition);

    interface Script {
      void run(DebuggerScenes scenes) throws Exception;
    }

    final String hotMethod;

    @SuppressWarnings("ImmutableEnumChecker") // A method reference has no state.
    private final Script script;

    Scene(String hotMethod, Script script) {
      this.hotMethod = hotMethod;
      this.script = script;
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the transcript. */
    String play(JdiSession session) throws Exception {
      try {
        session.runUntilReady();
        script.run(new DebuggerScenes(session));
        return session.finish();
      } catch (Exception | AssertionError e) {
        throw new AssertionError(e + " after:\n" + session.transcript(), e);
      }
    }
  }

  private final JdiSession s;
  private final VirtualMachine vm;

  private DebuggerScenes(JdiSession session) {
    s = session;
    vm = session.vm;
  }

  private void inlined() throws Exception {
    s.runTo(SUBJECT, "inner");
    s.logFrames(s.thread);
    s.log(s.thread.frameCount(), s.thread.frames(1, 1).getFirst().getArgumentValues());
    var second = s.breakpoint(SUBJECT, "far");
    second.addCountFilter(2);
    second.addThreadFilter(s.thread);
    second.enable();
    s.resume();
    s.logFrames(s.thread);
  }

  /** The caller is compiled, and has done without its point. */
  private void changes() throws Exception {
    s.runTo(SUBJECT, "far");
    s.logFrames(s.thread);
    ObjectReference corner = s.object("outer", "corner");
    s.log(corner.equals(s.object("outer", "same")));
    s.setLocal("far", "sum", vm.mirrorOf(100_000));
    s.setLocal("outer", "scale", vm.mirrorOf(5000.0));
    s.setLocal("outer", "same", null);
    s.step(STEP_LINE, STEP_OUT);
    s.logFrames(s.thread);
    s.log(corner.equals(s.object("outer", "corner")));
  }

  private void pops() throws Exception {
    s.runTo(SUBJECT, "far");
    s.setLocal("far", "seed", vm.mirrorOf(7));
    s.thread.popFrames(s.thread.frame(0));
    s.logFrames(s.thread);
    s.runTo(SUBJECT, "far");
    s.logFrames(s.thread);
    s.runTo(SUBJECT, "inner");
    s.log(s.thread.ownedMonitors());
    s.thread.popFrames(s.frameOf("outer"));
    s.log(s.thread.ownedMonitors());
    s.logFrames(s.thread);
    s.step(STEP_LINE, STEP_INTO);
    s.logFrames(s.thread);
  }

  private void returns() throws Exception {
    s.runTo(SUBJECT, "far");
    s.thread.forceEarlyReturn(vm.mirrorOf(1_000_000));
    s.runTo(SUBJECT, "outer");
    s.log(s.local("outer", "result"));
    s.runTo(SUBJECT, "inner");
    s.step(STEP_LINE, STEP_OUT);
    s.thread.forceEarlyReturn(vm.mirrorOf(1L << 40));
    var exits = s.requests.createMethodExitRequest();
    exits.addClassFilter(SUBJECT);
    exits.enable();
    s.log(((MethodExitEvent) s.resume()).returnValue());
    exits.disable();
    s.runTo(SUBJECT, "outer");
    s.log(s.local("outer", "result"), s.thread.ownedMonitors());
  }

  private void steps() throws Exception {
    s.runTo(SUBJECT, "walk");
    for (int i = 0; i < 11; i++) s.step(STEP_LINE, STEP_OVER);
    for (int i = 0; i < 21; i++) s.step(STEP_LINE, STEP_INTO);
    s.runTo(SUBJECT, "walk");
    for (int i = 0; i < 5; i++) s.step(STEP_MIN, STEP_INTO);
    s.step(STEP_LINE, STEP_OUT);
    for (int i = 0; i < 5; i++) s.step(STEP_MIN, STEP_OVER);
    s.step(STEP_LINE, STEP_OUT);
    s.runTo(SUBJECT, "late");
    s.step(STEP_LINE, STEP_INTO);
  }

  private void values() throws Exception {
    ObjectReference box = s.object("boxes", "box");
    ClassType type = s.type(BOX);
    List<Field> fields =
        type.allFields().stream().sorted(Comparator.comparing(Field::name)).toList();
    for (Field each : fields) s.log(each.name(), box.getValue(each));
    Map<String, Value> changes =
        Map.of(
            "flag", vm.mirrorOf(false),
            "tiny", vm.mirrorOf((byte) -128),
            "letter", vm.mirrorOf('\ufffe'),
            "small", vm.mirrorOf((short) -5),
            "count", vm.mirrorOf(1000),
            "ratio", vm.mirrorOf(-0f),
            "precise", vm.mirrorOf(1e300),
            "content", vm.mirrorOf("grüß"));
    for (var each : changes.entrySet())
      box.setValue(type.fieldByName(each.getKey()), each.getValue());
    type.setValue(type.fieldByName("made"), vm.mirrorOf(-1));
    ArrayReference numbers = (ArrayReference) box.getValue(type.fieldByName("numbers"));
    numbers.setValues(1, List.of(vm.mirrorOf(20), vm.mirrorOf(30)), 0, 2);
    ArrayReference fresh = ((ArrayType) numbers.referenceType()).newInstance(2);
    ((ArrayReference) box.getValue(type.fieldByName("things"))).setValue(1, fresh);
    for (Field each : fields) s.log(each.name(), box.getValue(each));
    s.log(numbers.getValues(2, 1), vm.mirrorOf("€ \uD83D\uDE00"));
    box.setValue(type.fieldByName("content"), vm.mirrorOf("changed"));
  }

  private Value invoke(ObjectReference object, String name, int options, Value... arguments)
      throws Exception {
    Method method = object.referenceType().methodsByName(name).getFirst();
    return object.invokeMethod(s.thread, method, Arrays.asList(arguments), options);
  }

  private void invocations() throws Exception {
    ObjectReference box = s.object("boxes", "box");
    ClassType type = s.type(BOX);
    Method overridden = type.superclass().methodsByName("who").getFirst();
    s.log(box.invokeMethod(s.thread, overridden, List.of(), 0));
    s.log(box.invokeMethod(s.thread, overridden, List.of(), ObjectReference.INVOKE_NONVIRTUAL));
    s.log(invoke(box, "describe", ObjectReference.INVOKE_SINGLE_THREADED));
    s.log(invoke(box, "bump", 0, vm.mirrorOf(5)));
    s.log(invoke((ObjectReference) invoke(box, "wrap", 0, vm.mirrorOf("item")), "toString", 0));
    List<Value> primitives =
        List.of(
            vm.mirrorOf(true),
            vm.mirrorOf((byte) -2),
            vm.mirrorOf('\uffff'),
            vm.mirrorOf((short) -4),
            vm.mirrorOf(5),
            vm.mirrorOf(1L << 33),
            vm.mirrorOf(0.5f),
            vm.mirrorOf(0.25));
    s.log(type.invokeMethod(s.thread, type.methodsByName("mix").getFirst(), primitives, 0));
    InterfaceType shape = type.interfaces().getFirst();
    s.log(shape.invokeMethod(s.thread, shape.methodsByName("kind").getFirst(), List.of(), 0));
    Method constructor = type.methodsByName("<init>").getFirst();
    s.log(
        type.newInstance(s.thread, constructor, List.of(vm.mirrorOf("new")), 0)
            .getValue(type.fieldByName("content")));
    try {
      invoke(box, "fail", 0, vm.mirrorOf("as asked"));
    } catch (InvocationException e) {
      s.log(e.exception(), invoke(e.exception(), "getMessage", 0));
    }
    s.log(s.thread.suspendCount());
    s.logFrames(s.thread);
  }

  private void types() throws Exception {
    for (String name : List.of(BOX, "Subject$Shape", "int[]", "java.lang.Runnable")) {
      ReferenceType type = vm.classesByName(name).getFirst();
      s.log(type.signature(), type.genericSignature(), type.isPrepared(), type.isInitialized());
      s.log(type.modifiers(), type.classLoader(), type.classObject(), type.module().name());
      s.attempt("source", type::sourceName);
      s.attempt("extension", type::sourceDebugExtension);
      if (type instanceof ArrayType) continue;
      s.log(type.majorVersion(), type.minorVersion());
      for (Field each : type.fields())
        s.log(each.name(), each.signature(), each.genericSignature(), each.modifiers());
      for (Method each : type.methods()) describe(each);
    }
    ClassType box = s.type(BOX);
    s.log(box.superclass().name(), box.interfaces().getFirst().name());
    s.log(box.constantPoolCount(), box.constantPool().length);
    s.log(namesOf(s.type(SUBJECT).nestedTypes().stream()));
    s.log(namesOf(box.classLoader().visibleClasses().stream()));
    s.log(namesOf(vm.allClasses().stream()));
    s.log(vm.allModules().contains(box.module()), box.module().classLoader());
    s.log(vm.allModules().stream().map(ModuleReference::name).anyMatch("java.sql"::equals));
    if (vm instanceof PathSearchingVirtualMachine paths)
      s.log(paths.classPath(), paths.bootClassPath());
    s.log(vm.canPopFrames(), vm.canGetInstanceInfo(), vm.canForceEarlyReturn(), vm.version());
    vm.setDefaultStratum("Java");
    vm.exit(3);
    s.awaitDisconnection();
  }

  private static List<String> namesOf(Stream<ReferenceType> types) {
    return types
        .map(ReferenceType::name)
        .filter(name -> name.startsWith(SUBJECT))
        .sorted()
        .toList();
  }

  private void describe(Method method) throws AbsentInformationException {
    s.log(method.name(), method.signature(), method.genericSignature(), method.modifiers());
    s.log(method.allLineLocations(), Arrays.hashCode(method.bytecodes()), method.isObsolete());
    s.attempt(
        "variables",
        () ->
            method.variables().stream()
                .map(
                    each ->
                        each.name()
                            + each.signature()
                            + each.genericSignature()
                            + each.isArgument())
                .toList());
  }

  private void heap() throws Exception {
    ClassType type = s.type(BOX);
    s.log(type.instances(0), type.instances(2).size());
    s.log(Arrays.toString(vm.instanceCounts(List.of(type, type.superclass()))));
    s.log(
        s.object("boxes", "box").referringObjects(0).stream().map(this::classOf).sorted().toList());
    ObjectReference kept = vm.mirrorOf("kept");
    kept.disableCollection();
    ObjectReference dropped = vm.mirrorOf("dropped");
    s.runTo(SUBJECT, "collected");
    s.log(kept.isCollected(), dropped.isCollected());
    s.attempt("a collected object", () -> dropped.referringObjects(1));
    kept.enableCollection();
  }

  private String classOf(ObjectReference object) {
    return object.referenceType().name();
  }

  private void watchpoints() throws Exception {
    ClassType type = s.type(BOX);
    s.requests.createAccessWatchpointRequest(type.fieldByName("LABEL")).enable();
    s.requests.createModificationWatchpointRequest(type.fieldByName("made")).enable();
    s.requests.createModificationWatchpointRequest(type.fieldByName("big")).enable();
    var ofOneBox = s.requests.createAccessWatchpointRequest(type.fieldByName("count"));
    ofOneBox.addInstanceFilter(s.object("boxes", "box"));
    ofOneBox.enable();
    s.breakpoint(SUBJECT, "collected").enable();
    while (s.resume() instanceof WatchpointEvent event) {
      s.log(
          s.kinds(), event.location(), event.field().name(), event.object(), event.valueCurrent());
      if (event instanceof ModificationWatchpointEvent change) s.log(change.valueToBe());
    }
  }

  /** The code is compiled again while only uncaught exceptions are asked for. */
  private void exceptions() throws Exception {
    s.requests.createExceptionRequest(null, false, true).enable();
    s.runTo(SUBJECT, "ready");
    var caught = s.requests.createExceptionRequest(s.type("java.lang.Exception"), true, false);
    caught.addThreadFilter(s.thread);
    caught.enable();
    ExceptionEvent event;
    do {
      event = (ExceptionEvent) s.resume();
      s.log(event.exception(), event.location(), event.catchLocation(), event.thread());
      s.logFrames(s.thread);
    } while (event.catchLocation() != null);
    s.thread.forceEarlyReturn(vm.mirrorOf(1));
  }

  private void calls() throws Exception {
    var entries = s.requests.createMethodEntryRequest();
    entries.addClassFilter("Subject*");
    entries.enable();
    var exits = s.requests.createMethodExitRequest();
    exits.addClassFilter(s.type(SUBJECT));
    exits.enable();
    s.breakpoint(BOX, "who").enable();
    LocatableEvent event;
    do {
      event = (LocatableEvent) s.resume();
      s.log(s.kinds(), event.location());
      if (event instanceof MethodExitEvent exit) s.log(exit.returnValue());
    } while (!event.location().method().name().equals("calls"));
  }

  private ThreadReference threadNamed(String name) {
    return vm.allThreads().stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** Only the debugger can end the loop, which is running when it gets its breakpoint. */
  private void spinning() throws Exception {
    ThreadReference spinner = threadNamed("spinner");
    s.log(spinner.isSuspended(), spinner.frame(0).location().method().name());
    spinner.resume();
    s.attempt("running", spinner::frameCount);
    var lap = s.breakpoint(SUBJECT, "lap");
    lap.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
    lap.enable();
    s.next();
    lap.disable();
    s.log(s.thread, spinner.suspendCount(), s.local("spin", "cells"), s.local("spin", "isDone"));
    for (int i = 0; i < 20; i++) {
      spinner.resume();
      spinner.suspend();
    }
    s.setLocal("spin", "isDone", vm.mirrorOf(true));
  }

  private void monitors() throws Exception {
    ThreadReference main = s.thread;
    var entering = s.requests.createMonitorContendedEnterRequest();
    entering.addClassFilter(SUBJECT);
    entering.enable();
    var enter = (MonitorContendedEnterEvent) s.resume();
    s.log(enter.thread(), enter.monitor(), enter.location().method().name());
    entering.disable();
    s.type(SUBJECT).setValue(s.type(SUBJECT).fieldByName("laps"), vm.mirrorOf(1));
    s.runTo(SUBJECT, "contended");
    ObjectReference lock = enter.monitor();
    s.log(lock.owningThread(), lock.entryCount(), lock.waitingThreads());
    s.log(enter.thread().status(), lock.equals(enter.thread().currentContendedMonitor()));
    s.log(main.ownedMonitors().stream().map(JdiSession::show).sorted().toList());
    s.log(main.ownedMonitorsAndFrames().stream().map(each -> each.stackDepth()).toList());
    s.thread = enter.thread();
    s.log(s.local("contend", "before"));
    s.setLocal("contend", "before", vm.mirrorOf(1_000_000));
    var entered = s.requests.createMonitorContendedEnteredRequest();
    entered.addClassFilter(SUBJECT);
    entered.enable();
    s.log(((MonitorContendedEnteredEvent) s.resume()).thread(), lock.owningThread());
    var waiting = s.requests.createMonitorWaitRequest();
    waiting.addClassFilter("java.lang.Object");
    waiting.addThreadFilter(main);
    waiting.enable();
    var wait = (MonitorWaitEvent) s.resume();
    s.log(lock.equals(wait.monitor()), wait.timeout(), wait.location());
    s.requests.createMonitorWaitedRequest().enable();
    s.log(((MonitorWaitedEvent) s.resume()).timedout());
  }

  private void threads() throws Exception {
    ThreadReference interrupted = threadNamed("interrupted");
    ThreadReference stopped = threadNamed("stopped");
    ThreadReference unstarted = (ThreadReference) s.object("threads", "unstarted");
    for (ThreadReference each : List.of(s.thread, interrupted, unstarted))
      s.log(each, each.status(), each.threadGroup(), each.isVirtual());
    ThreadGroupReference workers = interrupted.threadGroup();
    s.log(vm.topLevelThreadGroups(), workers.parent(), workers.threads(), workers.threadGroups());
    s.logFrames(interrupted);
    ThreadReference main = s.thread;
    s.thread = interrupted;
    s.setLocal("nap", "end", vm.mirrorOf(-5L));
    s.attempt("an invocation", () -> invoke(workers, "toString", 0));
    s.thread = main;
    interrupted.interrupt();
    s.runTo(SUBJECT, "joined");
    s.log(interrupted.status(), interrupted.threadGroup());
    stopped.stop(s.object("threads", "poison"));
    s.requests.createThreadStartRequest().enable();
    Event start = s.resume();
    while (!((ThreadStartEvent) start).thread().isVirtual()) start = s.resume();
    s.deleteAll(s.requests.threadStartRequests());
    s.runTo(SUBJECT, "inner");
    s.log(s.thread.isVirtual(), vm.allThreads().contains(s.thread), s.thread.threadGroup());
    s.logFrames(s.thread);
    s.step(STEP_LINE, STEP_OUT);
    var deaths = s.requests.createThreadDeathRequest();
    deaths.addPlatformThreadsOnlyFilter();
    deaths.enable();
    s.runTo(SUBJECT, "ended");
    s.log(((ThreadDeathEvent) s.resume()).thread());
    deaths.disable();
    s.requests.createVMDeathRequest().enable();
    s.resume();
    s.log(s.kinds(), s.type(SUBJECT).getValue(s.type(SUBJECT).fieldByName("total")));
    s.resumeFromDeath();
  }

  private void classes() throws Exception {
    for (String name : List.of("Subject$Plugin", "*.Adler32")) {
      var request = s.requests.createClassPrepareRequest();
      request.addClassFilter(name);
      if (name.startsWith(SUBJECT)) request.addSourceNameFilter("Sub*");
      request.enable();
    }
    var unloads = s.requests.createClassUnloadRequest();
    unloads.addClassFilter("Subject*");
    unloads.setSuspendPolicy(EventRequest.SUSPEND_NONE);
    unloads.enable();
    for (int i = 0; i < 2; i++) {
      ReferenceType type = ((ClassPrepareEvent) s.resume()).referenceType();
      s.log(type.name(), s.thread, type.isPrepared(), type.isInitialized(), type.classLoader());
      if (i == 0) s.runTo(type.name(), "plugin");
    }
    // The program must wait at its end, or Eclipse drops the events that it has yet to read.
    s.requests.createVMDeathRequest().enable();
    s.log(((ClassUnloadEvent) s.resume()).className());
    s.next();
    s.resumeFromDeath();
  }

  /** The class file of {@code Greeter} after an edit of the source. */
  static byte[] greeterWith(UnaryOperator<String> edit) throws IOException {
    Path folder = Files.createDirectories(Debuggee.CLASSES.resolveSibling("debuggee-edited"));
    String text = edit.apply(Files.readString(Debuggee.SOURCE));
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Subject.java"), text)));
    return Files.readAllBytes(folder.resolve(GREETER + ".class"));
  }

  private static final class Edited {
    static final byte[] GREETER = edit();

    private static byte[] edit() {
      try {
        return greeterWith(text -> text.replace("\"old\"", "\"new\".repeat(2)"));
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    }
  }

  private void redefinition() throws Exception {
    s.runTo(GREETER, "greet");
    for (byte[] bad :
        List.of(new byte[] {1, 2, 3}, Files.readAllBytes(Debuggee.CLASSES.resolve(BOX + ".class"))))
      s.attempt(
          "a wrong file",
          () -> {
            vm.redefineClasses(Map.of(s.type(GREETER), bad));
            return "is accepted";
          });
    vm.redefineClasses(Map.of(s.type(GREETER), Edited.GREETER));
    s.log(s.thread.frame(0).location().method().isObsolete(), s.thread.frame(1).location());
    s.thread.popFrames(s.thread.frame(0));
    s.runTo(GREETER, "greet");
    s.step(STEP_LINE, STEP_OVER);
    s.logFrames(s.thread);
  }
}
