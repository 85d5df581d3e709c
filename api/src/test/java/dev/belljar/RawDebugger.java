package dev.belljar;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;

/** Speaks JDWP byte by byte, for what no real debugger would send. */
final class RawDebugger implements AutoCloseable {
  static final int HEADER_SIZE = 11;

  /** The error with which the agent would own up to a fault. */
  static final int INTERNAL = 113;

  private static final byte[] HANDSHAKE = "JDWP-Handshake".getBytes(US_ASCII);

  /** A reply, or with the id zero a packet of events. */
  record Packet(int id, int error, ByteBuffer data) {}

  private final Socket socket;
  private final DataInputStream input;
  private int lastId;

  RawDebugger(int port) throws IOException {
    socket = new Socket(Debuggee.ANY_PORT.getAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout((int) Debuggee.PATIENCE.toMillis());
    input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    write(HANDSHAKE);
    assertArrayEquals(HANDSHAKE, input.readNBytes(HANDSHAKE.length));
  }

  void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  /** Sends a command that claims any length, and returns its id. */
  int send(int length, int set, int command, byte[] data) throws IOException {
    ByteBuffer packet = ByteBuffer.allocate(HEADER_SIZE + data.length);
    packet.putInt(length).putInt(++lastId).put((byte) 0).put((byte) set).put((byte) command);
    write(packet.put(data).array());
    return lastId;
  }

  int send(int set, int command, byte[] data) throws IOException {
    return send(HEADER_SIZE + data.length, set, command, data);
  }

  Packet read() throws IOException {
    int length = input.readInt();
    int id = input.readInt();
    boolean isReply = input.readByte() != 0;
    int error = input.readUnsignedShort();
    ByteBuffer data = ByteBuffer.wrap(input.readNBytes(length - HEADER_SIZE));
    return isReply ? new Packet(id, error, data) : new Packet(0, 0, data);
  }

  /** Passes over all other packets. */
  Packet await(int id) throws IOException {
    Packet packet = read();
    while (packet.id() != id) packet = read();
    return packet;
  }

  /** The arguments are bytes, ints, longs and strings. */
  Packet ask(int set, int command, Object... arguments) throws IOException {
    return await(send(set, command, bytesOf(arguments)));
  }

  static byte[] bytesOf(Object... arguments) {
    ByteBuffer data = ByteBuffer.allocate(1024);
    for (Object each : arguments) {
      switch (each) {
        case Byte value -> data.put(value);
        case Integer value -> data.putInt(value);
        case Long value -> data.putLong(value);
        default -> data.putInt(each.toString().length()).put(each.toString().getBytes(US_ASCII));
      }
    }
    byte[] bytes = new byte[data.flip().remaining()];
    data.get(bytes);
    return bytes;
  }

  /** Runs from the start of {@code Subject} until it enters a method of {@code Box}. */
  void runIntoBox() throws IOException {
    await(0);
    byte methodEntry = 40;
    byte suspendAll = 2;
    ask(15, 1, methodEntry, suspendAll, 2, (byte) 5, "*Box", (byte) 1, 10);
    send(1, 9, new byte[0]);
    await(0);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
