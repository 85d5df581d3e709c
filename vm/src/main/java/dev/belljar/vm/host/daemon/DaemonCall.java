package dev.belljar.vm.host.daemon;

import dev.belljar.vm.host.process.ClientProcess;
import dev.belljar.vm.host.process.Errands;
import dev.belljar.vm.host.process.Link;
import dev.belljar.vm.host.process.Message;
import dev.belljar.vm.host.process.Message.Kind;
import dev.belljar.vm.host.process.ProcessFiles;
import dev.belljar.vm.host.process.Spawn;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import jdk.internal.misc.Signal;

/**
 * The client's end: it hands this process over to a daemon, and waits until that is done with it.
 */
public final class DaemonCall implements Signal.Handler {
  /**
   * A daemon that is leaving drops those whom it has not greeted, and the next try starts another.
   */
  private static final int ATTEMPTS = 3;

  /**
   * The signals that a JVM's shutdown hooks get to see. Others do to a client what they do to it.
   */
  private static final List<String> FORWARDED = List.of("HUP", "INT", "TERM");

  private final Link link;
  private volatile int lastSignal;

  private DaemonCall(Link link) {
    this.link = link;
  }

  /**
   * Returns the exit status, or nothing if the process has to do without a daemon.
   *
   * @param command starts a daemon, if none runs
   * @throws ConnectException if there is no daemon, and none can be started
   * @throws IOException if the daemon died once it had the request
   */
  public static OptionalInt call(List<String> command, List<String> words) throws IOException {
    if (!Circumstances.allowDaemon()) return OptionalInt.empty();
    String environment = ProcessFiles.read("environ");
    List<String> variables = Circumstances.variablesIn(environment);
    String name = Circumstances.nameFor(command, variables);
    try (SocketFolder folder = open()) {
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Link link = folder.connect(name);
        if (link == null) link = folder.connectOrStart(name, command, variables);
        if (link == null || !isGreetedOn(link)) continue;
        try {
          return new DaemonCall(link).hand(environment, words, true);
        } catch (PosixException e) {
          throw new IOException("the daemon has died; its log is " + folder.logOf(name), e);
        }
      }
      throw new ConnectException("the daemon does not start; its log is " + folder.logOf(name));
    } catch (PosixException e) {
      throw new ConnectException("cannot reach the daemon: " + e.reason());
    }
  }

  /** Calls each of the user's daemons in turn, and returns how many have answered. */
  public static int callEach(List<String> words) throws IOException {
    int answers = 0;
    try (SocketFolder folder = open()) {
      for (String name : folder.names()) {
        try {
          Link link = folder.connect(name);
          if (link != null
              && isGreetedOn(link)
              && new DaemonCall(link).hand("", words, false).isPresent()) answers++;
        } catch (PosixException _) {
          // It has left meanwhile.
        }
      }
    }
    return answers;
  }

  /** Replaces this process with the command in its own last arguments, taken byte for byte. */
  public static void runInstead(int arguments) throws IOException {
    String[] all = ProcessFiles.read("cmdline").split("\0", -1);
    List<CString> command = new ArrayList<>();
    for (int i = all.length - 1 - arguments; i < all.length - 1; i++)
      command.add(new CString(all[i]));
    try {
      Spawn.replaceProcess(command);
    } catch (PosixException e) {
      throw new IOException("cannot run " + command.getFirst() + ": " + e.reason(), e);
    }
  }

  private static SocketFolder open() throws ConnectException {
    try {
      return new SocketFolder();
    } catch (IOException e) {
      throw new ConnectException(e.getMessage());
    }
  }

  /**
   * Closes the link if not. Nothing is sent to a listener that has not shown itself to be no guest.
   */
  private static boolean isGreetedOn(Link link) {
    try {
      link.expect(Kind.GREETING, 1).closeDescriptors();
      return true;
    } catch (PosixException e) {
      link.closeQuietly();
      return false;
    }
  }

  private OptionalInt hand(String environment, List<String> words, boolean forwardsSignals)
      throws PosixException {
    List<String> request = new ArrayList<>(words);
    request.addFirst(System.getProperty("user.dir"));
    try (link) {
      // The lock holds back a signal until the request has gone.
      synchronized (link) {
        if (forwardsSignals) handleSignals();
        link.send(new Message(Kind.ENVIRONMENT, 0, environment));
        link.send(Message.of(Kind.REQUEST, 0, request, 0, 1, 2));
      }
      while (true) {
        Message message = link.receive();
        if (message.kind() == Kind.EXIT) return OptionalInt.of(message.number());
        if (message.kind() == Kind.REFUSAL)
          return lastSignal == 0
              ? OptionalInt.empty()
              : OptionalInt.of(ClientProcess.KILLED_BY_SIGNAL + lastSignal);
        if (message.kind() == Kind.STREAM_CLOSED)
          SystemDescriptor.redirectToNothing(message.number());
        else Errands.start(message);
      }
    }
  }

  private void handleSignals() {
    for (String name : FORWARDED) Signal.handle(new Signal(name), this);
  }

  @Override
  public void handle(Signal signal) {
    lastSignal = signal.getNumber();
    if (!link.tryRetain()) return;
    try (link) {
      link.send(new Message(Kind.SIGNAL, signal.getNumber(), signal.getName()));
    } catch (PosixException _) {
      // The main thread finds that the daemon has gone.
    }
  }
}
