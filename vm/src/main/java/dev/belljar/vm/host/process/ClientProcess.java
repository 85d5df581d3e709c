package dev.belljar.vm.host.process;

import dev.belljar.vm.host.process.Message.Kind;
import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Another process of the same user, which has asked a daemon to run a guest in its place. The guest
 * takes that process for its own: its id, folder, environment, streams, signals and children.
 */
public final class ClientProcess {
  /** The name by which a process opens its controlling terminal. */
  public static final CString TERMINAL = new CString("/dev/tty");

  /** As a shell reports a process that a signal has ended. */
  public static final int KILLED_BY_SIGNAL = 128;

  /** The names that mean something else in each process, with their places in its {@code /proc}. */
  private static final Map<String, String> OWN_NAMES =
      Map.of(
          "/proc/self",
          "",
          "/dev/fd",
          "/fd",
          "/dev/stdin",
          "/fd/0",
          "/dev/stdout",
          "/fd/1",
          "/dev/stderr",
          "/fd/2");

  private static final long ATTACH_PATIENCE_MILLIS = 1000;

  /** The guest, as the client's signals reach it. */
  public interface Recipient {
    void signal(String name);

    /** Nobody waits for the guest any longer. */
    void abandon();
  }

  private final BlockingCalls calls;
  private final Link link;
  private final int pid;
  private final Path directory;
  private final List<String> words;
  private final Map<CString, CString> environment;
  private final List<SystemDescriptor> streams = new ArrayList<>();
  private final AtomicBoolean isClosed = new AtomicBoolean();
  private @Nullable Recipient recipient;
  private boolean isGone;

  private ClientProcess(
      Link link, BlockingCalls calls, int pid, Message request, Message variables) {
    this.link = link;
    this.calls = calls;
    this.pid = pid;
    List<String> all = request.words();
    directory = Path.of(all.getFirst());
    words = List.copyOf(all.subList(1, all.size()));
    environment = Environment.parse(variables.text());
    for (int fd : request.descriptors()) streams.add(new SystemDescriptor(fd, calls));
  }

  /** Reads the request from a connection that has just been accepted, and owns that from now on. */
  public static ClientProcess greet(int connection) throws PosixException {
    BlockingCalls calls = new BlockingCalls();
    try (Link link = new Link(connection, calls)) {
      Link.Peer peer = link.peer();
      if (peer.user() != (int) Libc.GETEUID.callSurely()) throw new PosixException(Errno.EACCES);
      link.branch(Kind.GREETING, calls).close();
      Message variables = link.expect(Kind.ENVIRONMENT, 0);
      Message request = link.expect(Kind.REQUEST, DescriptorTable.STANDARD_STREAMS);
      ClientProcess client = new ClientProcess(link, calls, peer.pid(), request, variables);
      var _ = link.tryRetain(); // Until the client is closed.
      client.useLink(); // Until the thread has heard the last.
      Thread.ofPlatform().daemon().name("belljar-client").start(client::listen);
      return client;
    }
  }

  /** The id of the client's process, or without one of the host's. */
  public static long idOf(@Nullable ClientProcess client) {
    return client != null ? client.pid : ProcessHandle.current().pid();
  }

  public Path directory() {
    return directory;
  }

  public List<String> words() {
    return words;
  }

  public Map<CString, CString> environment() {
    return environment;
  }

  /** Whether an absolute path names a different file in each process. */
  public static boolean isOwnName(String path) {
    return path.equals(TERMINAL.raw()) || ownNameIn(path) != null;
  }

  private static @Nullable String ownNameIn(String path) {
    for (String name : OWN_NAMES.keySet())
      if (path.startsWith(name)
          && (path.length() == name.length() || path.charAt(name.length()) == '/')) return name;
    return null;
  }

  /** The name by which this process reaches what the client would reach by a path. */
  public CString reach(CString path, boolean followsLink) {
    if (!path.isAbsolute()) return new CString("/proc/" + pid + "/cwd/" + path.raw());
    String name = ownNameIn(path.raw());
    // Each of those names is itself a link.
    return name == null || (!followsLink && name.equals(path.raw()))
        ? path
        : new CString("/proc/" + pid + OWN_NAMES.get(name) + path.raw().substring(name.length()));
  }

  /** Makes the caller a user of one of the standard streams, until it closes that. */
  public SystemDescriptor useStream(int fd) throws PosixException {
    if (!streams.get(fd).tryRetain()) throw new PosixException(Errno.EBADF);
    return streams.get(fd);
  }

  /** Lets go of a stream in both processes, so that whoever is at its other end finds out. */
  public void closeStream(int fd) throws PosixException {
    try (SystemDescriptor stream = useStream(fd);
        Link main = useLink()) {
      SystemDescriptor.redirectToNothing(stream.fd());
      main.send(Message.of(Kind.STREAM_CLOSED, fd));
    }
  }

  /**
   * @param guest the calls of the isolate that is to wait for the child
   */
  Child start(Spawn spawn, BlockingCalls guest) throws PosixException {
    try (Link errand = errand(Kind.START_CHILD, guest)) {
      spawn.send(errand);
      Child child = new Child.OfClient(errand.expect(Kind.DETAIL, 0).number(), errand);
      var _ = errand.tryRetain();
      return child;
    }
  }

  /** Returns the system's descriptor for the client's controlling terminal. */
  public int openTerminal(int flags, BlockingCalls guest) throws PosixException {
    try (Link errand = errand(Kind.OPEN_TERMINAL, guest)) {
      errand.send(Message.of(Kind.DETAIL, flags));
      return errand.expect(Kind.DETAIL, 1).descriptors()[0];
    }
  }

  /** Reads as the client, so that a stopped or background job takes no input from the shell. */
  public byte[] readTerminal(int fd, int length, BlockingCalls guest) throws PosixException {
    try (Link errand = errand(Kind.READ_TERMINAL, guest)) {
      errand.send(Message.of(Kind.DETAIL, length, fd));
      return errand.expect(Kind.DETAIL, 0).text().getBytes(StandardCharsets.ISO_8859_1);
    }
  }

  private Link errand(Kind kind, BlockingCalls guest) throws PosixException {
    try (Link main = useLink()) {
      return main.branch(kind, guest);
    }
  }

  private Link useLink() throws PosixException {
    if (!link.tryRetain()) throw new PosixException(Errno.ECANCELED);
    return link;
  }

  /** From now on, tells the guest of the client's signals and of its end. */
  public synchronized void attach(Recipient guest) {
    recipient = guest;
    notifyAll();
    if (isGone) guest.abandon();
  }

  private void listen() {
    try (link) {
      while (true) pass(link.expect(Kind.SIGNAL, 0));
    } catch (PosixException | InterruptedException ended) {
      leave();
    }
  }

  /**
   * A signal that comes before there is a guest ends the client, as it would end a starting JVM.
   */
  @SuppressWarnings("WaitNotInLoop") // Waking early only ends the client early.
  private synchronized void pass(Message signal) throws InterruptedException {
    // A guest may be running a moment before it is attached.
    if (recipient == null) wait(ATTACH_PATIENCE_MILLIS);
    if (recipient != null) recipient.signal(signal.text());
    else exit(KILLED_BY_SIGNAL + signal.number());
  }

  private synchronized void leave() {
    isGone = true;
    if (recipient != null) recipient.abandon();
  }

  public void exit(int status) {
    close(Message.of(Kind.EXIT, status));
  }

  public void refuse() {
    close(Message.of(Kind.REFUSAL, 0));
  }

  /** Only the first call counts. Without a last message, the client takes the daemon for dead. */
  public void close(@Nullable Message last) {
    if (isClosed.getAndSet(true)) return;
    // The streams go first, so that they are at their end once the client has exited.
    streams.forEach(Descriptor::closeQuietly);
    try {
      if (last != null) link.send(last);
    } catch (PosixException _) {
      // The client has gone already.
    }
    link.hangUp();
    calls.cancel();
    link.closeQuietly();
  }
}
