package dev.belljar.vm.host.net;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The socket to one debugger. A thread of its own does the writing, so that a debugger which does
 * not read can delay neither a collection nor a kill.
 */
public final class DebugConnection {
  private static final byte[] HANDSHAKE = "JDWP-Handshake".getBytes(StandardCharsets.US_ASCII);
  private static final int HANDSHAKE_MILLIS = 10_000;
  private static final long LAST_WORDS_MILLIS = 1000;
  private static final long MAX_UNSENT_BYTES = 1 << 20;

  private final Socket socket;
  private final InputStream input;
  private final AtomicLong unsentBytes = new AtomicLong();
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("belljar-jdwp-writer").daemon().factory());

  DebugConnection(Socket socket) throws IOException {
    this.socket = socket;
    this.input = new BufferedInputStream(socket.getInputStream());
  }

  /** Returns false if the other side is no debugger. */
  public boolean shakeHands() {
    try {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(HANDSHAKE_MILLIS);
      if (!Arrays.equals(input.readNBytes(HANDSHAKE.length), HANDSHAKE)) return false;
      socket.setSoTimeout(0);
      send(HANDSHAKE);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  public InputStream input() {
    return input;
  }

  /** Never blocks. Bytes for a debugger that has left are dropped. */
  public void send(byte[] bytes) {
    unsentBytes.addAndGet(bytes.length);
    try {
      writer.execute(() -> write(bytes));
    } catch (RejectedExecutionException closed) {
      unsentBytes.addAndGet(-bytes.length);
    }
  }

  private void write(byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
    } catch (IOException gone) {
      closeSocket(); // So that the reader finds out too.
    } finally {
      unsentBytes.addAndGet(-bytes.length);
    }
  }

  /** Whether senders should wait for the debugger to catch up. */
  public boolean isCongested() {
    return unsentBytes.get() > MAX_UNSENT_BYTES;
  }

  /** Waits a moment for what has been sent to go out, even if the thread is interrupted. */
  public void close() {
    writer.shutdown();
    boolean interrupted = Thread.interrupted();
    try {
      var _ = writer.awaitTermination(LAST_WORDS_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    closeSocket();
    if (interrupted) Thread.currentThread().interrupt();
  }

  private void closeSocket() {
    try {
      socket.close();
    } catch (IOException e) {
      // The descriptor is released all the same.
    }
  }
}
