package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.ArrayReference;
import com.sun.jdi.ClassObjectReference;
import com.sun.jdi.ClassType;
import com.sun.jdi.Location;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.PrimitiveValue;
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.ThreadGroupReference;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VMDisconnectedException;
import com.sun.jdi.Value;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.VirtualMachineManager;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.request.BreakpointRequest;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/** A debugger's session through the Java Debug Interface, which keeps a transcript. */
final class JdiSession {
  private final Debuggee debuggee;
  final VirtualMachine vm;
  final EventRequestManager requests;
  private final List<String> transcript = new ArrayList<>();

  /** The thread of the latest event that had one. */
  ThreadReference thread;

  private EventSet latest;

  JdiSession(VirtualMachineManager client, Debuggee debuggee) throws Exception {
    this.debuggee = debuggee;
    AttachingConnector connector =
        client.attachingConnectors().stream()
            .filter(each -> each.name().equals("com.sun.jdi.SocketAttach"))
            .findFirst()
            .orElseThrow();
    var arguments = connector.defaultArguments();
    arguments.get("hostname").setValue(Debuggee.ANY_PORT.getHostString());
    arguments.get("port").setValue(String.valueOf(debuggee.port()));
    vm = connector.attach(arguments);
    requests = vm.eventRequestManager();
  }

  /** Runs from the start of the program to its first call of {@code ready}. */
  void runUntilReady() throws Exception {
    next();
    ClassPrepareRequest prepared = requests.createClassPrepareRequest();
    prepared.addClassFilter("Subject");
    prepared.enable();
    resume();
    requests.deleteEventRequest(prepared);
    log("a constant", type("Subject").getValue(type("Subject").fieldByName("WARM_UP")));
    runTo("Subject", "ready");
  }

  /** Lets the program end, and returns the transcript with its output. */
  String finish() throws Exception {
    try {
      vm.dispose();
    } catch (VMDisconnectedException ended) {
      // The program has been quicker.
    }
    return transcript() + "\n" + debuggee.await();
  }

  String transcript() {
    return String.join("\n", transcript);
  }

  EventSet next() throws InterruptedException {
    latest = vm.eventQueue().remove(Debuggee.PATIENCE.toMillis());
    assertNotNull(latest, "no event came");
    for (Event each : latest) {
      if (each instanceof LocatableEvent located) thread = located.thread();
      if (each instanceof ClassPrepareEvent prepared) thread = prepared.thread();
    }
    return latest;
  }

  /** Resumes what the latest event has suspended, and returns the first of the next events. */
  Event resume() throws InterruptedException {
    latest.resume();
    return next().eventIterator().next();
  }

  /** HotSpot's agent may crash if its debugger leaves at the event of the VM's death. */
  void resumeFromDeath() throws InterruptedException {
    try {
      latest.resume();
      awaitDisconnection();
    } catch (VMDisconnectedException ended) {
      // The program has been quicker.
    }
  }

  void awaitDisconnection() throws InterruptedException {
    do next();
    while (!kinds().contains("VMDisconnect"));
  }

  /** The kinds of the latest events, which came together. */
  List<String> kinds() {
    List<String> kinds = new ArrayList<>();
    for (Event each : latest) kinds.add(each.getClass().getSimpleName().replace("EventImpl", ""));
    return kinds;
  }

  ClassType type(String name) {
    return (ClassType) vm.classesByName(name).getFirst();
  }

  static int lineOf(String label) throws IOException {
    List<String> lines = Files.readAllLines(Debuggee.SOURCE);
    for (int i = 0; i < lines.size(); i++) if (lines.get(i).endsWith("// @" + label)) return i + 1;
    throw new AssertionError("no line is called " + label);
  }

  BreakpointRequest breakpoint(String type, String label) throws Exception {
    return requests.createBreakpointRequest(type(type).locationsOfLine(lineOf(label)).getFirst());
  }

  void runTo(String type, String label) throws Exception {
    BreakpointRequest request = breakpoint(type, label);
    request.enable();
    log("hit", ((BreakpointEvent) resume()).location(), thread);
    requests.deleteEventRequest(request);
  }

  /** A step that leaves out the JDK's classes and the ones that stand for lambdas. */
  void step(int size, int depth) throws Exception {
    StepRequest request = requests.createStepRequest(thread, size, depth);
    for (String each : List.of("java.*", "jdk.*", "sun.*", "Subject$$*"))
      request.addClassExclusionFilter(each);
    request.addCountFilter(1);
    request.enable();
    log("step", depth, ((LocatableEvent) resume()).location(), kinds());
    requests.deleteEventRequest(request);
  }

  void deleteAll(List<? extends EventRequest> some) {
    requests.deleteEventRequests(List.copyOf(some));
  }

  StackFrame frameOf(String method) throws Exception {
    for (StackFrame each : thread.frames())
      if (each.location().method().name().equals(method)) return each;
    throw new AssertionError("no frame runs " + method);
  }

  Value local(String method, String name) throws Exception {
    StackFrame frame = frameOf(method);
    return frame.getValue(frame.visibleVariableByName(name));
  }

  ObjectReference object(String method, String name) throws Exception {
    return (ObjectReference) local(method, name);
  }

  void setLocal(String method, String name, Value value) throws Exception {
    StackFrame frame = frameOf(method);
    frame.setValue(frame.visibleVariableByName(name), value);
  }

  /** Logs the frames of the program's own classes, with all their variables. */
  void logFrames(ThreadReference suspended) throws Exception {
    for (StackFrame frame : suspended.frames()) {
      String type = frame.location().declaringType().name();
      if (!type.startsWith("Subject") || type.contains("$$Lambda")) continue;
      List<String> variables = new ArrayList<>();
      try {
        for (var each : frame.visibleVariables())
          variables.add(each.name() + "=" + show(frame.getValue(each)));
      } catch (AbsentInformationException none) {
        variables.add("no variables");
      }
      log("  at", frame.location(), frame.thisObject(), variables.stream().sorted().toList());
    }
  }

  /** Logs the result, or the class of the exception. */
  void attempt(String what, Callable<?> action) {
    try {
      log(what, action.call());
    } catch (Exception | LinkageError e) {
      log(what, "fails with", e.getClass().getSimpleName());
    }
  }

  void log(Object... parts) {
    List<String> words = new ArrayList<>();
    for (Object each : parts) words.add(show(each));
    transcript.add(String.join(" ", words));
  }

  /** Leaves out what differs from run to run. */
  static String show(Object thing) {
    return switch (thing) {
      case null -> "null";
      case Location at ->
          at.declaringType().name()
              + "."
              + (at.method().isObsolete() ? "<obsolete>" : at.method().name())
              + ":"
              + at.lineNumber()
              + "@"
              + at.codeIndex();
      case PrimitiveValue value -> value.type().name() + ":" + value;
      case StringReference string -> '"' + string.value() + '"';
      case ThreadReference thread -> "thread " + thread.name();
      case ThreadGroupReference group -> "group " + group.name();
      case ClassObjectReference mirror -> "class " + mirror.reflectedType().name();
      case ArrayReference array ->
          array.length() > 8 ? "array of " + array.length() : show(array.getValues());
      case ObjectReference object -> showObject(object);
      case Collection<?> items ->
          items.stream().map(JdiSession::show).collect(Collectors.joining(", ", "[", "]"));
      default -> thing.toString();
    };
  }

  private static String showObject(ObjectReference object) {
    String name = object.referenceType().name().replaceFirst("\\$\\$Lambda.*", "\\$\\$Lambda");
    if (!name.equals("Subject$Point")) return name;
    return name + show(object.referenceType().fields().stream().map(object::getValue).toList());
  }
}
