package dev.belljar.vm.host;

import static dev.belljar.vm.host.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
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
        host.descriptors().get(host.network().openStream(StandardProtocolFamily.INET, listener));
  }

  private static long start(Host host, String program) throws PosixException {
    int[] streams = {HostProcesses.PIPE, HostProcesses.PIPE, HostProcesses.PIPE};
    return host.processes().start(List.of(program), Map.of(), Path.of(""), streams, false);
  }

  @Test
  void aGrantCoversOnePort() throws Exception {
    try (var granted = new ServerSocket(0, 0, LOOPBACK);
        var other = new ServerSocket(0, 0, LOOPBACK);
        Host host = host(HostAccess.builder().allowNet("localhost:" + granted.getLocalPort()))) {
      assertTrue(socket(host, false).connect((InetSocketAddress) granted.getLocalSocketAddress()));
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
      StreamSocket listener = socket(host, true);
      listener.bind(ANY_PORT);
      assertTrue(socket(host, false).connect(listener.localAddress()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ":80", "host:", "host:http", "host:65536", "::1", "http://host"})
  void malformedAddressesAreRefused(String text) {
    assertThrows(IllegalArgumentException.class, () -> NetGrant.parse(text));
  }

  @Test
  void onlyGrantedVariablesAreSeen() {
    assertEquals(Map.of(), HostAccess.builder().build().environment());
    assertEquals(
        Map.of("PATH", System.getenv("PATH"), "A", "b"),
        HostAccess.builder().allowEnv("PATH").variable("A", "b").build().environment());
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
  void outputStopsExactlyAtItsLimit() throws PosixException {
    var output = new ByteArrayOutputStream();
    AtomicInteger exceeded = new AtomicInteger();
    try (Host host =
        new Host(
            HostAccess.builder().stdout(output).stderr(output).maxOutput(10).build(),
            exceeded::incrementAndGet)) {
      host.descriptors().get(1).write(ByteBuffer.allocate(6));
      assertFails(Errno.EDQUOT, () -> host.descriptors().get(2).write(ByteBuffer.allocate(6)));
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
    try (Host host = host(HostAccess.builder().stdin(deaf).allowNet("127.0.0.1:0"))) {
      Descriptor stdin = host.descriptors().get(0);
      StreamSocket listener = socket(host, true);
      listener.bind(ANY_PORT);
      Descriptor pipe = host.descriptors().get(host.network().openPipe(true)[0]);
      EventPoll poll = (EventPoll) host.descriptors().get(host.network().openPoll());
      List<Callable<Object>> calls =
          List.of(
              () -> stdin.read(ByteBuffer.allocate(1)),
              listener::accept,
              () -> pipe.read(ByteBuffer.allocate(1)),
              () -> poll.await(1, Selectable.FOREVER));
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
