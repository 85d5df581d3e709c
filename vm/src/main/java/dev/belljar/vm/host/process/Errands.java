package dev.belljar.vm.host.process;

import dev.belljar.vm.host.process.Message.Kind;
import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.nio.charset.StandardCharsets;

/**
 * What a client does for its guest in a daemon, because the system goes by who makes the call. A
 * child gets its parent, process group and terminal from there, and only the foreground job may
 * read a terminal. {@link ClientProcess} is the other end.
 */
public final class Errands {
  private static final int MAX_READ = 8 << 10;
  private static final int ACCESS_MODE = 3;

  private Errands() {}

  /** Runs an errand on a thread of its own, since each may block. */
  public static void start(Message errand) {
    Thread.ofPlatform().daemon().name("belljar-errand").start(() -> run(errand));
  }

  private static void run(Message errand) {
    BlockingCalls calls = new BlockingCalls();
    try (Link link = new Link(errand.descriptors()[0], calls)) {
      try {
        switch (errand.kind()) {
          case START_CHILD -> keepChild(link, Spawn.receive(link), calls);
          case OPEN_TERMINAL -> openTerminal(link, link.expect(Kind.DETAIL, 0).number());
          case READ_TERMINAL -> readTerminal(link, link.expect(Kind.DETAIL, 1), calls);
          default -> throw new PosixException(Errno.EPROTO);
        }
      } catch (PosixException e) {
        link.send(Message.of(Kind.FAILURE, e.errno()));
      }
    } catch (PosixException _) {
      // The guest no longer waits for the result.
    }
  }

  private static void keepChild(Link link, Spawn spawn, BlockingCalls calls) throws PosixException {
    Child child;
    try {
      child = spawn.start(calls);
    } finally {
      for (int fd : spawn.streams()) Libc.CLOSE.callQuietly(fd);
    }
    try {
      link.send(Message.of(Kind.DETAIL, child.pid()));
      link.send(Message.of(Kind.DETAIL, child.await()));
      link.awaitEnd();
    } finally {
      child.reap();
    }
  }

  private static void openTerminal(Link link, int flags) throws PosixException {
    int fd =
        (int)
            Libc.OPENAT.call(
                0, ClientProcess.TERMINAL, flags & ACCESS_MODE | SystemDescriptor.CLOSE_ON_EXEC);
    try {
      link.send(Message.of(Kind.DETAIL, 0, fd));
    } finally {
      Libc.CLOSE.callQuietly(fd);
    }
  }

  private static void readTerminal(Link link, Message detail, BlockingCalls calls)
      throws PosixException {
    long buffer = Raw.UNSAFE.allocateMemory(MAX_READ);
    try (SystemDescriptor terminal = new SystemDescriptor(detail.descriptors()[0], calls)) {
      byte[] bytes =
          new byte[terminal.read(buffer, Math.min(detail.number(), MAX_READ), Descriptor.CURRENT)];
      Raw.copy(buffer, bytes, bytes.length);
      link.send(new Message(Kind.DETAIL, 0, new String(bytes, StandardCharsets.ISO_8859_1)));
    } finally {
      Raw.UNSAFE.freeMemory(buffer);
    }
  }
}
