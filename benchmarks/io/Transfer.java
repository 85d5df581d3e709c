import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Moves 100 MiB once in the way that the first argument names, in blocks of the second's size, and
 * prints the milliseconds to standard error. The third is a file to write, or of that size to read.
 */
public class Transfer {
  private static final int TOTAL = 100 << 20;
  private static int block;
  private static long start;

  public static void main(String[] args) throws Exception {
    block = Integer.parseInt(args[1]);
    Path file = Path.of(args[2]);
    Supplier<ByteBuffer> buffers =
        () ->
            args[0].endsWith("direct")
                ? ByteBuffer.allocateDirect(block)
                : ByteBuffer.allocate(block);
    start = System.nanoTime();
    long bytes =
        switch (args[0]) {
          case "read System.in" -> drain(System.in);
          case "write System.out" -> fill(System.out);
          case "read FileInputStream" -> drain(new FileInputStream(file.toFile()));
          case "write FileOutputStream" -> fill(new FileOutputStream(file.toFile()));
          case "read Files.newInputStream" -> drain(Files.newInputStream(file));
          case "write Files.newOutputStream" -> fill(Files.newOutputStream(file));
          case "read FileChannel, heap", "read FileChannel, direct" ->
              drain(FileChannel.open(file), buffers.get());
          case "write FileChannel, heap", "write FileChannel, direct" ->
              fill(FileChannel.open(file, CREATE, WRITE), buffers.get());
          case "Socket" -> overSocket();
          case "SocketChannel, heap", "SocketChannel, direct" -> overChannel(buffers);
          default -> throw new IllegalArgumentException(args[0]);
        };
    long nanos = System.nanoTime() - start;
    if (bytes != TOTAL) throw new IllegalStateException("moved " + bytes + " bytes");
    System.err.println(nanos / 1e6);
  }

  private static long overSocket() throws IOException {
    try (var server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        var client = new Socket(server.getInetAddress(), server.getLocalPort())) {
      inBackground(() -> fill(client.getOutputStream()));
      return drain(server.accept().getInputStream());
    }
  }

  private static long overChannel(Supplier<ByteBuffer> buffers) throws IOException {
    var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (var server = ServerSocketChannel.open().bind(anyPort);
        var client = SocketChannel.open(server.getLocalAddress())) {
      inBackground(() -> fill(client, buffers.get()));
      return drain(server.accept(), buffers.get());
    }
  }

  /** Restarts the clock, now that the connection has been made. */
  private static void inBackground(Callable<Long> transfer) {
    start = System.nanoTime();
    new Thread(new FutureTask<>(transfer)).start();
  }

  private static long fill(OutputStream out) throws IOException {
    try (out) {
      byte[] bytes = new byte[block];
      for (int done = 0; done < TOTAL; done += block) out.write(bytes);
      return TOTAL;
    }
  }

  private static long drain(InputStream in) throws IOException {
    try (in) {
      byte[] bytes = new byte[block];
      long total = 0;
      for (int count = in.read(bytes); count > 0; count = in.read(bytes)) total += count;
      return total;
    }
  }

  private static long fill(ByteChannel out, ByteBuffer buffer) throws IOException {
    try (out) {
      long total = 0;
      while (total < TOTAL) total += out.write(buffer.hasRemaining() ? buffer : buffer.clear());
      return total;
    }
  }

  private static long drain(ByteChannel in, ByteBuffer buffer) throws IOException {
    try (in) {
      long total = 0;
      for (int count = in.read(buffer); count > 0; count = in.read(buffer.clear())) total += count;
      return total;
    }
  }
}
