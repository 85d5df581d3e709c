// unrepeatable: processes and sockets
import static java.nio.channels.FileChannel.MapMode.*;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

/** What only the system's own descriptors get right. */
public class SystemCalls {
  static Path folder;

  public static void main(String[] args) throws Exception {
    folder = Files.createTempDirectory("calls");
    try {
      renamedWhileOpen();
      namedPipes();
      cutOffMapping();
      unixSockets();
      programs();
    } finally {
      new ProcessBuilder("rm", "-r", folder.toString()).start().waitFor();
    }
  }

  static void renamedWhileOpen() throws Exception {
    Path log = folder.resolve("log");
    try (FileChannel old = FileChannel.open(log, CREATE, WRITE)) {
      Files.move(log, folder.resolve("log.1"));
      try (FileChannel fresh = FileChannel.open(log, CREATE, WRITE)) {
        System.out.println("both locked: " + fresh.lock().isValid() + old.tryLock().isValid());
      }
    }
    Path opened = Files.createDirectory(folder.resolve("opened"));
    Files.createFile(opened.resolve("f"));
    Files.createFile(Files.createDirectory(folder.resolve("other")).resolve("f"));
    try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(opened)) {
      Files.move(opened, folder.resolve("moved"));
      Files.createSymbolicLink(opened, Path.of("other"));
      stream.deleteFile(Path.of("f"));
      stream
          .getFileAttributeView(BasicFileAttributeView.class)
          .setTimes(FileTime.fromMillis(5000), null, null);
    }
    System.out.println(
        Files.exists(folder.resolve("moved/f")) + " " + Files.exists(folder.resolve("other/f")));
    System.out.println(Files.getLastModifiedTime(folder.resolve("moved")));
  }

  static void namedPipes() throws Exception {
    Path fifo = folder.resolve("fifo");
    new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor();
    FutureTask<String> reader = new FutureTask<>(() -> Files.readString(fifo));
    new Thread(reader).start();
    Files.move(folder.resolve("log"), folder.resolve("log.2"));
    Files.writeString(fifo, "through the pipe");
    System.out.println(reader.get());

    try (FileChannel silent = FileChannel.open(fifo, READ, WRITE)) {
      FutureTask<Integer> blocked = new FutureTask<>(() -> silent.read(ByteBuffer.allocate(1)));
      Thread thread = new Thread(blocked);
      thread.start();
      Thread.sleep(50);
      thread.interrupt();
      blocked.get();
    } catch (ExecutionException e) {
      System.out.println(e.getCause());
    }
  }

  static void cutOffMapping() throws Exception {
    try (FileChannel channel = FileChannel.open(folder.resolve("mapped"), CREATE, READ, WRITE)) {
      MappedByteBuffer first = channel.map(READ_WRITE, 0, 1 << 20);
      first.load().put(500_000, (byte) 1);
      System.out.println("loaded: " + first.isLoaded());
      channel.truncate(10);
      channel.write(ByteBuffer.wrap(new byte[] {2}), 500_001);
      System.out.println("grown again: " + first.get(500_000) + first.get(500_001));
    }
  }

  static void unixSockets() throws Exception {
    var server = UnixDomainSocketAddress.of(folder.resolve("server"));
    try (var listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(server);
        var client = SocketChannel.open(StandardProtocolFamily.UNIX)) {
      client.bind(UnixDomainSocketAddress.of(folder.resolve("client"))).connect(server);
      try (SocketChannel accepted = listener.accept()) {
        System.out.println(accepted.getRemoteAddress().equals(client.getLocalAddress()));
        System.out.println(accepted.getLocalAddress().equals(server));
        System.out.println(
            accepted
                .getOption(ExtendedSocketOptions.SO_PEERCRED)
                .user()
                .equals(Files.getOwner(folder)));
      }
    }
    for (String name : List.of("absent", "server", "n".repeat(120))) {
      try (var _ = SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve(name)))) {
        System.out.println("connected");
      } catch (IOException e) {
        System.out.println(e);
      }
    }
  }

  static void programs() throws Exception {
    Path script = Files.writeString(folder.resolve("script"), "echo no interpreter named $1\n");
    List<List<String>> commands =
        List.of(
            List.of("./script"),
            List.of("chmod", "+x", "script"),
            List.of("./script", "here"),
            List.of("no-such-program"),
            List.of("true", "x".repeat(3 << 20)),
            List.of("sh", "-c", "ls /proc/$$/fd; kill -9 $$"));
    for (List<String> command : commands) {
      try {
        Process child = new ProcessBuilder(command).directory(folder.toFile()).start();
        System.out.println(child.inputReader().lines().toList() + " " + child.waitFor());
      } catch (IOException e) {
        System.out.println(e.getCause().getMessage());
      }
    }
  }
}
