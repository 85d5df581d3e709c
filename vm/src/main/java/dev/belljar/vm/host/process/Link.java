package dev.belljar.vm.host.process;

import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.nio.charset.StandardCharsets;

/**
 * A Unix-domain connection between a daemon and its client. It carries messages, and with them open
 * descriptors, which no guest can send. So a descriptor also proves that the sender is no guest.
 */
public final class Link extends SystemDescriptor {
  private static final int AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final int SOL_SOCKET = 1;
  private static final int SO_PEERCRED = 17;
  private static final int SCM_RIGHTS = 1;
  private static final int MSG_WAITALL = 0x100;
  private static final int MSG_CMSG_CLOEXEC = 0x40000000;
  private static final int SHUT_WR = 1;
  private static final int SHUT_RDWR = 2;

  /** Far more than the system lets a process have in arguments and variables. */
  private static final int MAX_TEXT = 64 << 20;

  private static final int MAX_DESCRIPTORS = 4;

  // An envelope is one block that holds a msghdr, its iovec, the head of a message, and a cmsghdr.
  private static final int VECTORS = 16;
  private static final int VECTOR_COUNT = 24;
  private static final int CONTROL_POINTER = 32;
  private static final int CONTROL_SIZE = 40;
  private static final int VECTOR = 56;
  private static final int KIND = 72;
  private static final int NUMBER = 76;
  private static final int TEXT_SIZE = 80;
  private static final int HEAD_SIZE = 12;
  private static final int CONTROL = 88;
  private static final int CONTROL_LEVEL = 96;
  private static final int CONTROL_TYPE = 100;
  private static final int DESCRIPTORS = 104;
  private static final int ENVELOPE_SIZE = DESCRIPTORS + MAX_DESCRIPTORS * Integer.BYTES;

  /** The process at the other end, as it was when it connected or listened. */
  public record Peer(int pid, int user) {}

  public Link(int fd, BlockingCalls calls) {
    super(fd, calls);
  }

  /** A socket that has yet to connect or listen. */
  public static int socket() throws PosixException {
    return (int) Libc.SOCKET.call(AF_UNIX, SOCK_STREAM | CLOSE_ON_EXEC, 0);
  }

  /** Sends a message with one end of a new link, and returns the other end. */
  public Link branch(Message.Kind kind, BlockingCalls user) throws PosixException {
    int[] ends = new int[2];
    Libc.SOCKETPAIR.call(AF_UNIX, SOCK_STREAM | CLOSE_ON_EXEC, 0, ends);
    try {
      send(Message.of(kind, 0, ends[1]));
      return new Link(ends[0], user);
    } catch (PosixException e) {
      Libc.CLOSE.callQuietly(ends[0]);
      throw e;
    } finally {
      Libc.CLOSE.callQuietly(ends[1]);
    }
  }

  public Peer peer() throws PosixException {
    int[] credentials = new int[3];
    int[] size = {credentials.length * Integer.BYTES};
    Libc.GETSOCKOPT.call(fd(), SOL_SOCKET, SO_PEERCRED, credentials, size);
    return new Peer(credentials[0], credentials[1]);
  }

  /** The sender keeps its own copies of the descriptors. */
  public synchronized void send(Message message) throws PosixException {
    byte[] text = message.text().getBytes(StandardCharsets.UTF_8);
    int[] descriptors = message.descriptors();
    long envelope = newEnvelope(descriptors.length);
    try {
      Raw.putInt(envelope + KIND, message.kind().ordinal());
      Raw.putInt(envelope + NUMBER, message.number());
      Raw.putInt(envelope + TEXT_SIZE, text.length);
      for (int i = 0; i < descriptors.length; i++)
        Raw.putInt(envelope + DESCRIPTORS + (long) i * Integer.BYTES, descriptors[i]);
      transfer(Libc.SENDMSG, envelope, 0);
    } finally {
      Raw.UNSAFE.freeMemory(envelope);
    }
    write(text);
  }

  /** Fails with {@code ECONNRESET} at the end. The receiver closes the descriptors. */
  public Message receive() throws PosixException {
    long envelope = newEnvelope(MAX_DESCRIPTORS);
    int[] descriptors = {};
    try {
      long count = transfer(Libc.RECVMSG, envelope, MSG_WAITALL | MSG_CMSG_CLOEXEC);
      descriptors = descriptorsIn(envelope);
      if (count < HEAD_SIZE) throw new PosixException(Errno.ECONNRESET);
      int kind = Raw.getInt(envelope + KIND);
      int size = Raw.getInt(envelope + TEXT_SIZE);
      if (kind < 0 || kind >= Message.Kind.values().length || size < 0 || size > MAX_TEXT)
        throw new PosixException(Errno.EPROTO);
      return new Message(
          Message.Kind.values()[kind], Raw.getInt(envelope + NUMBER), readText(size), descriptors);
    } catch (PosixException e) {
      for (int fd : descriptors) Libc.CLOSE.callQuietly(fd);
      throw e;
    } finally {
      Raw.UNSAFE.freeMemory(envelope);
    }
  }

  /**
   * Receives a message of one kind, with so many descriptors. A failure that was sent is thrown.
   */
  public Message expect(Message.Kind kind, int descriptors) throws PosixException {
    Message message = receive();
    if (message.kind() == kind && message.descriptors().length == descriptors) return message;
    message.closeDescriptors();
    throw new PosixException(
        message.kind() == Message.Kind.FAILURE ? message.number() : Errno.EPROTO);
  }

  /** Returns once the other end has no more to send. */
  void awaitEnd() throws PosixException {
    call(Libc.READ, fd(), new byte[1], 1);
  }

  void stopSending() {
    Libc.SHUTDOWN.callQuietly(fd(), SHUT_WR);
  }

  /** Unlike closing, this also ends the wait of a thread that is receiving. */
  void hangUp() {
    Libc.SHUTDOWN.callQuietly(fd(), SHUT_RDWR);
  }

  private long transfer(Libc function, long envelope, int flags) throws PosixException {
    return calls.run(this, () -> function.callDirectly(fd(), envelope, flags, 0));
  }

  private static long newEnvelope(int descriptors) {
    long envelope = Raw.UNSAFE.allocateMemory(ENVELOPE_SIZE);
    Raw.zero(envelope, ENVELOPE_SIZE);
    Raw.putLong(envelope + VECTORS, envelope + VECTOR);
    Raw.putLong(envelope + VECTOR_COUNT, 1);
    Raw.putLong(envelope + VECTOR, envelope + KIND);
    Raw.putLong(envelope + VECTOR + Long.BYTES, HEAD_SIZE);
    if (descriptors == 0) return envelope;
    long size = DESCRIPTORS - CONTROL + (long) descriptors * Integer.BYTES;
    Raw.putLong(envelope + CONTROL_POINTER, envelope + CONTROL);
    Raw.putLong(envelope + CONTROL_SIZE, size);
    Raw.putLong(envelope + CONTROL, size);
    Raw.putInt(envelope + CONTROL_LEVEL, SOL_SOCKET);
    Raw.putInt(envelope + CONTROL_TYPE, SCM_RIGHTS);
    return envelope;
  }

  private static int[] descriptorsIn(long envelope) {
    if (Raw.getLong(envelope + CONTROL_SIZE) == 0) return new int[0];
    int[] descriptors =
        new int[(Raw.getInt(envelope + CONTROL) - (DESCRIPTORS - CONTROL)) / Integer.BYTES];
    for (int i = 0; i < descriptors.length; i++)
      descriptors[i] = Raw.getInt(envelope + DESCRIPTORS + (long) i * Integer.BYTES);
    return descriptors;
  }

  private String readText(int size) throws PosixException {
    long buffer = Raw.UNSAFE.allocateMemory(size);
    try {
      for (int done = 0; done < size; ) {
        int count = read(buffer + done, size - done, CURRENT);
        if (count == 0) throw new PosixException(Errno.ECONNRESET);
        done += count;
      }
      byte[] text = new byte[size];
      Raw.copy(buffer, text, size);
      return new String(text, StandardCharsets.UTF_8);
    } finally {
      Raw.UNSAFE.freeMemory(buffer);
    }
  }
}
