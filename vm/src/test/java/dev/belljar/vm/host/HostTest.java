package dev.belljar.vm.host;

import static dev.belljar.vm.host.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.host.grant.NetGrant;
import dev.belljar.vm.host.net.EventPoll;
import dev.belljar.vm.host.net.SocketAddresses;
import dev.belljar.vm.host.net.SocketOption;
import dev.belljar.vm.host.net.StreamSocket;
import dev.belljar.vm.host.net.UnixSocket;
import dev.belljar.vm.host.process.HostProcesses;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Grants and limits other than those on files, and what a kill does to blocked calls. */
@Timeout(60)
class HostTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOOPBACK, 0);

  private static Host host(HostAccess.Builder access) {
    return new Host(access.build(), () -> {});
  }

  private static StreamSocket socket(Host host, boolean listener) throws PosixException {
    return (StreamSocket)
        host.descriptors().use(host.network().openStream(SocketAddresses.IPV4, listener));
  }

  private static StreamSocket listener(Host host) throws PosixException {
    StreamSocket listener = socket(host, true);
    listener.bind(ANY_PORT);
    listener.listen(4096);
    return listener;
  }

  private static long start(Host host, String... command) throws PosixException {
    int[] streams = {HostProcesses.PIPE, HostProcesses.PIPE, HostProcesses.PIPE};
    return host.processes()
        .start(Stream.of(command).map(CString::of).toList(), null, null, streams, false);
  }

  @Test
  void aGrantCoversOnePort() throws Exception {
    try (var granted = new ServerSocket(0, 0, LOOPBACK);
        var other = new ServerSocket(0, 0, LOOPBACK);
        Host host = host(HostAccess.builder().allowNet("localhost:" + granted.getLocalPort()))) {
      socket(host, false).connect((InetSocketAddress) granted.getLocalSocketAddress());
      assertEquals(
          "Permission denied: needs --allow-net=127.0.0.1:" + other.getLocalPort(),
          assertFails(
              Errno.EACCES,
              () ->
                  socket(host, false).connect((InetSocketAddress) other.getLocalSocketAddress())));
      assertFails(Errno.EACCES, () -> socket(host, true).bind(ANY_PORT));
    }
  }

  @Test
  void aGuestReachesItsOwnListener() throws PosixException {
    try (Host host = host(HostAccess.builder().allowNet("127.0.0.1:0"))) {
      InetSocketAddress address = listener(host).localAddress();
      StreamSocket client = socket(host, false);
      client.connect(address);
      assertEquals(address, client.remoteAddress());
      assertFails(Errno.EINVAL, () -> socket(host, true).listen(1));
    }
  }

  @Test
  void connectionsThatWaitToBeAcceptedAreLimited() throws PosixException {
    try (Host host = host(HostAccess.builder().maxOpenFiles(16))) {
      CString name = CString.of(host.temporaryDirectory() + "/socket");
      UnixSocket listener = (UnixSocket) host.descriptors().use(host.network().openUnix());
      listener.bind(name);
      listener.listen(4096);
      Executable connectAndLeave =
          () -> {
            int fd = host.network().openUnix();
            try (UnixSocket client = (UnixSocket) host.descriptors().use(fd)) {
              host.descriptors().close(fd);
              client.setBlocking(false);
              client.connect(name);
            }
          };
      for (int i = 0; i < 9; i++) assertDoesNotThrow(connectAndLeave);
      assertFails(Errno.EAGAIN, connectAndLeave);
    }
  }

  @Test
  void aKillDoesNotLinger() throws PosixException {
    try (Host host = host(HostAccess.builder().allowNet("127.0.0.1:0"))) {
      try (StreamSocket client = socket(host, false)) {
        client.connect(listener(host).localAddress());
        client.setOption(SocketOption.SO_LINGER, 3600);
        client.setBlocking(false);
        assertFails(Errno.EAGAIN, () -> client.write(new byte[8 << 20]));
      }
      host.abort();
      assertEquals(Map.of(), host.descriptors().open());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ":80", "host:", "host:http", "host:65536", "::1", "http://host"})
  void malformedAddressesAreRefused(String text) {
    assertThrows(IllegalArgumentException.class, () -> NetGrant.parse(text));
  }

  @Test
  void onlyGrantedVariablesAreSeen() {
    assertEquals(Map.of(), host(HostAccess.builder()).environment());
    assertEquals(
        "{PATH=" + System.getenv("PATH") + ", A=b}",
        host(HostAccess.builder().allowEnv("PATH").variable("A", "b")).environment().toString());
  }

  @Test
  void onlyGrantedProgramsRunAndTheyEndWithTheGuest() throws Exception {
    ProcessHandle child;
    try (Host host = host(HostAccess.builder().allowRun("cat"))) {
      assertEquals(
          "Permission denied: needs --allow-run=true",
          assertFails(Errno.EACCES, () -> start(host, "true")));
      assertFails(Errno.EACCES, () -> start(host, "./cat"));
      child = ProcessHandle.of(start(host, "cat")).orElseThrow();
      assertEquals(
          List.of(child.pid()),
          host.processes().all().stream().map(HostProcesses.Sighting::pid).toList());
    }
    assertFalse(child.onExit().get().isAlive());
  }

  @Test
  void orphansEndWithTheGuestToo(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("pid");
    ProcessHandle orphan;
    try (Host host = host(HostAccess.builder().allowRun("sh"))) {
      long shell = start(host, "sh", "-c", "sleep 600 & echo $! >$0", file.toString());
      assertEquals(OptionalInt.of(0), host.processes().await(shell, true));
      assertEquals(Optional.empty(), host.processes().find(shell));
      orphan = ProcessHandle.of(Long.parseLong(Files.readString(file).strip())).orElseThrow();
    }
    // Nobody may be there to reap it, and a zombie has no command.
    while (orphan.info().command().isPresent()) Thread.sleep(5);
  }

  @Test
  void outputStopsExactlyAtItsLimit() throws PosixException {
    var output = new ByteArrayOutputStream();
    AtomicInteger exceeded = new AtomicInteger();
    try (Host host =
        new Host(
            HostAccess.builder().stdout(output).stderr(output).maxOutput(10).build(),
            exceeded::incrementAndGet)) {
      host.descriptors().use(1).write(new byte[6]);
      assertFails(Errno.EDQUOT, () -> host.descriptors().use(2).write(new byte[6]));
    }
    assertEquals(10, output.size());
    assertEquals(1, exceeded.get());
  }

  @Test
  void abortEndsEveryBlockedCall() throws Exception {
    Semaphore never = new Semaphore(0);
    InputStream deaf =
        new InputStream() {
          @Override
          public int read() {
            never.acquireUninterruptibly();
            return -1;
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            return read();
          }
        };
    try (Host host = host(HostAccess.builder().stdin(deaf).allowNet("127.0.0.1:0"));
        Arena arena = Arena.ofShared()) {
      long buffer = arena.allocate(64).address();
      Descriptor stdin = host.descriptors().use(0);
      StreamSocket listener = listener(host);
      Descriptor pipe = host.descriptors().use(host.descriptors().addPipe(host.calls(), true)[0]);
      EventPoll poll = (EventPoll) host.descriptors().use(host.network().openPoll());
      GuestPath fifo = GuestPath.of(host.temporaryDirectory() + "/fifo");
      host.files().list(GuestPath.of(host.temporaryDirectory()));
      assertEquals(0, Command.of("mkfifo", fifo.path()).run().status());
      GuestPath locked = GuestPath.of(host.temporaryDirectory() + "/locked");
      int create = OpenFlags.WRITE_ONLY | OpenFlags.CREATE;
      assertTrue(host.files().openFile(locked, create, 0600).lock(0, 1, false, false));
      OpenFile second = host.files().openFile(locked, create, 0600);
      List<Callable<Object>> calls =
          List.of(
              () -> stdin.read(buffer, 1, Descriptor.CURRENT),
              () -> listener.accept(new byte[SocketAddresses.STORAGE_SIZE]),
              () -> pipe.read(buffer, 1, Descriptor.CURRENT),
              () -> host.files().open(fifo, OpenFlags.READ_ONLY, 0),
              () -> second.lock(0, 1, false, true),
              () -> poll.await(buffer, 1, -1));
      List<FutureTask<Object>> blocked = calls.stream().map(FutureTask::new).toList();
      blocked.forEach(task -> new Thread(task).start());
      while (!never.hasQueuedThreads()) Thread.sleep(5);
      host.abort();
      for (FutureTask<Object> task : blocked) {
        assertInstanceOf(
            PosixException.class, assertThrows(ExecutionException.class, task::get).getCause());
      }
    } finally {
      never.release();
    }
  }
}
