package dev.belljar;

import dev.belljar.vm.host.daemon.DaemonCall;
import dev.belljar.vm.host.daemon.Listener;
import dev.belljar.vm.host.process.ClientProcess;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/**
 * A resident process that runs guests for short-lived {@linkplain Client clients}, as {@code
 * belljar run --daemon} has it. The static methods are the client's side, and an instance is the
 * daemon's.
 *
 * <p>A daemon serves only its own user, and only clients that are like the one that started it: in
 * groups, umask, locale, time zone, resource limits, priority, processors, control group and
 * namespaces. Any other client gets a daemon of its own.
 */
public final class Daemon implements AutoCloseable {
  private final Listener listener;

  private Daemon(Listener listener) {
    this.listener = listener;
  }

  /**
   * Makes this process a client, and waits until the daemon is done with it. From then on {@code
   * SIGHUP}, {@code SIGINT} and {@code SIGTERM} go to the daemon, so the process should exit next.
   *
   * @param command starts the daemon if none runs. Its first word is an absolute path.
   * @param words what the daemon gets from {@link Client#words}
   * @return the status to exit with, or nothing if the daemon has refused, or if none could stand
   *     in for this process, as under a limit on its CPU time or memory
   * @throws java.net.ConnectException if no daemon could be reached, and so nothing was done
   * @throws IOException if the daemon died
   */
  public static OptionalInt call(List<String> command, List<String> words) throws IOException {
    return DaemonCall.call(command, words);
  }

  /**
   * Calls each of the user's daemons in turn, and starts none.
   *
   * @return how many have answered
   */
  public static int callEach(List<String> words) throws IOException {
    return DaemonCall.callEach(words);
  }

  /**
   * For a client that has to do without: replaces this process with another program. It returns
   * only by throwing.
   *
   * @param arguments how many of this process's last arguments make up the command
   */
  public static void runInstead(int arguments) throws IOException {
    DaemonCall.runInstead(arguments);
  }

  /**
   * {@return the daemon that this process is}
   *
   * @throws IOException if it was not started by {@link #call}
   */
  public static Daemon open() throws IOException {
    return new Daemon(new Listener());
  }

  /**
   * Waits for the next client, and hands it to the service on a new thread. The client is closed
   * when the service returns.
   *
   * @return that thread, or nothing if the time is up or the daemon is closed
   */
  public Optional<Thread> accept(Duration timeout, Consumer<Client> service) {
    OptionalInt connection = listener.accept(timeout);
    if (connection.isEmpty()) return Optional.empty();
    return Optional.of(
        Thread.ofPlatform()
            .name("belljar-service")
            .start(() -> serve(connection.getAsInt(), service)));
  }

  private static void serve(int connection, Consumer<Client> service) {
    try (Client client = new Client(ClientProcess.greet(connection))) {
      service.accept(client);
    } catch (PosixException _) {
      // It hung up, or was no client.
    }
  }

  /** {@return where clients find the daemon} */
  public Path socket() {
    return listener.file();
  }

  /** {@return false once the daemon is closed, or its socket has been removed} */
  public boolean isReachable() {
    return listener.isReachable();
  }

  /** Tells the user's other daemons that this one is of use. */
  public void noteUse() {
    listener.noteUse();
  }

  /** {@return how many of the user's other daemons have {@linkplain #noteUse been of use} since} */
  public long moreRecentlyUsed() {
    return listener.moreRecentlyUsed();
  }

  /**
   * Takes no more clients. Those that it has are not disturbed, and the next starts a new daemon.
   */
  @Override
  public void close() {
    listener.close();
  }
}
