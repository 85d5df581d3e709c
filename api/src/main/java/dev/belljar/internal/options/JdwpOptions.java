package dev.belljar.internal.options;

import dev.belljar.vm.debug.DebugAgent;
import dev.belljar.vm.host.net.DebugPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code -agentlib:jdwp}, with the names and defaults of HotSpot's agent. */
public final class JdwpOptions {
  private static final int MAX_PORT = 0xffff;

  private final String option;
  private boolean hasTransport;
  private boolean listens;
  private boolean suspends = true;
  private boolean isQuiet;
  private boolean listsVirtualThreads;
  private int timeoutMillis;

  /** Null for the loopback interface. */
  private @Nullable String host;

  private int port;

  JdwpOptions(String option, String values) {
    this.option = option;
    for (String each : values.split(",", -1)) {
      int equals = each.indexOf('=');
      if (equals < 0)
        throw invalid("expected values such as transport=dt_socket,server=y,address=5005");
      accept(each.substring(0, equals), each.substring(equals + 1));
    }
    if (!hasTransport) throw invalid("it needs transport=dt_socket");
    if (!listens && (port == 0 || "*".equals(host)))
      throw invalid("without server=y it needs the address of a debugger that listens");
  }

  private void accept(String name, String value) {
    switch (name) {
      case "transport" -> {
        if (!value.equals("dt_socket")) throw invalid("the only transport is dt_socket");
        hasTransport = true;
      }
      case "address" -> {
        int colon = value.lastIndexOf(':');
        host = colon <= 0 ? null : value.substring(0, colon);
        port = Quantities.integer(option, value.substring(colon + 1), 0, MAX_PORT);
      }
      case "server" -> listens = isYes(value);
      case "suspend" -> suspends = isYes(value);
      case "quiet" -> isQuiet = isYes(value);
      case "includevirtualthreads" -> listsVirtualThreads = isYes(value);
      case "timeout" -> timeoutMillis = Quantities.integer(option, value, 0, Integer.MAX_VALUE);
      default ->
          throw invalid(
              "Belljar's agent has no '"
                  + name
                  + "'; it takes transport, address, server, suspend, timeout, quiet and includevirtualthreads");
    }
  }

  private boolean isYes(String value) {
    return Quantities.choice(option, value, List.of("y", "n")).equals("y");
  }

  private OptionException invalid(String expectation) {
    return OptionException.invalid(option, expectation);
  }

  /**
   * Starts to listen, or connects to the debugger. The caller closes the result's port.
   *
   * @throws IllegalArgumentException if that fails
   */
  public DebugAgent.Options open(LogOptions.Console console) {
    DebugPort opened;
    try {
      InetSocketAddress address =
          "*".equals(host)
              ? new InetSocketAddress(port)
              : new InetSocketAddress(
                  host == null ? InetAddress.getLoopbackAddress() : InetAddress.getByName(host),
                  port);
      opened =
          listens
              ? DebugPort.listen(address, timeoutMillis)
              : DebugPort.connect(address, timeoutMillis);
    } catch (IOException e) {
      throw new OptionException(
          (listens ? "cannot listen for a debugger at " : "cannot reach a debugger at ")
              + (host == null ? "port " : host + ":")
              + port
              + ": "
              + e.getMessage());
    }
    return new DebugAgent.Options(
        opened,
        suspends,
        listsVirtualThreads,
        () -> {
          if (!isQuiet && opened.address() instanceof InetSocketAddress bound)
            console
                .lines(/* standardError= */ false)
                .accept("Listening for transport dt_socket at address: " + bound.getPort());
        },
        notice -> console.lines(/* standardError= */ true).accept("belljar: " + notice));
  }
}
