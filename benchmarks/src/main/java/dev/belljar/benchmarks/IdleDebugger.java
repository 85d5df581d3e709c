package dev.belljar.benchmarks;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.Method;
import com.sun.jdi.VMDisconnectedException;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.EventRequestManager;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;

/**
 * A debugger that waits for something which never happens. As jdb and Eclipse do by default, it
 * asks for uncaught exceptions. It also sets a breakpoint in a class that most workloads inline.
 */
final class IdleDebugger {
  private final ListeningConnector connector =
      Bootstrap.virtualMachineManager().listeningConnectors().stream()
          .filter(each -> each.name().equals("com.sun.jdi.SocketListen"))
          .findFirst()
          .orElseThrow();
  private final Map<String, Connector.Argument> arguments = connector.defaultArguments();

  private IdleDebugger() {}

  /** Starts one on the loopback address, and returns the option that makes a JVM connect to it. */
  static String start() throws IOException {
    IdleDebugger debugger = new IdleDebugger();
    Objects.requireNonNull(debugger.arguments.get("localAddress")).setValue("127.0.0.1");
    try {
      String address = debugger.connector.startListening(debugger.arguments);
      Thread.ofPlatform().daemon().start(debugger::serve);
      return "-agentlib:jdwp=transport=dt_socket,address=" + address;
    } catch (IllegalConnectorArgumentsException e) {
      throw new IOException(e);
    }
  }

  private void serve() {
    while (true) {
      try {
        attend(connector.accept(arguments));
      } catch (VMDisconnectedException ended) {
        // The next workload will connect.
      } catch (IOException | IllegalConnectorArgumentsException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static void attend(VirtualMachine vm) throws InterruptedException {
    EventSet events = vm.eventQueue().remove();
    EventRequestManager requests = vm.eventRequestManager();
    requests.createExceptionRequest(null, false, true).enable();
    for (Method each :
        vm.classesByName("java.util.ArrayList").getFirst().methodsByName("outOfBoundsMsg"))
      requests.createBreakpointRequest(each.location()).enable();
    for (; ; events = vm.eventQueue().remove()) events.resume();
  }
}
