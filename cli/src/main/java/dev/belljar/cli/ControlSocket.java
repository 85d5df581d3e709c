package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.vm.explain.Inspection;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateEndedError;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import jdk.net.ExtendedSocketOptions;

/**
 * Answers {@code belljar jcmd} for a running guest, and only to the user who started it. A client
 * writes a command and shuts its output. It gets the answer and then {@link #COMPLETE}. No command
 * changes the guest or names a file, so a guest that reached the socket would gain nothing.
 */
final class ControlSocket implements AutoCloseable {
  static final String HEAP_DUMP = "GC.heap_dump";
  static final byte COMPLETE = 4;
  private static final int MAX_REQUEST = 4096;

  private final Path file;
  private final ServerSocketChannel server;
  private final UserPrincipal owner;

  /** Refuses a path that exists. */
  ControlSocket(Path file) {
    this.file = file;
    try {
      server =
          ServerSocketChannel.open(StandardProtocolFamily.UNIX)
              .bind(UnixDomainSocketAddress.of(file));
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      owner = Files.getOwner(file);
    } catch (IOException e) {
      throw new UsageException("cannot create the control socket " + file + ": " + e.getMessage());
    }
  }

  void serve(Isolate isolate) {
    Thread.ofPlatform()
        .name("belljar-control")
        .daemon()
        .start(
            () -> {
              while (server.isOpen()) {
                try (SocketChannel client = server.accept()) {
                  if (client.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(owner))
                    answer(client, new Inspection(isolate));
                } catch (IOException | IsolateEndedError gone) {
                  // The client or the guest has left. A client sees that its answer is not
                  // complete.
                }
              }
            });
  }

  private static void answer(SocketChannel client, Inspection inspection) throws IOException {
    String[] words =
        new String(Channels.newInputStream(client).readNBytes(MAX_REQUEST), UTF_8).split(" ", 2);
    OutputStream out = new BufferedOutputStream(Channels.newOutputStream(client));
    switch (words[0]) {
      case "Thread.print" -> out.write(inspection.threads().getBytes(UTF_8));
      case "GC.class_histogram" -> out.write(histogram(inspection.histogram()).getBytes(UTF_8));
      case "VM.classloaders" -> out.write(inspection.loaders().getBytes(UTF_8));
      case "GC.paths" -> {
        List<String> paths =
            words.length == 1 ? inspection.pathsToLoaders() : inspection.pathsToInstances(words[1]);
        out.write(
            (paths.isEmpty() ? "None is reachable.\n" : String.join("\n", paths)).getBytes(UTF_8));
      }
      case HEAP_DUMP -> inspection.dumpHeap(out);
      default -> {
        return;
      }
    }
    out.write(COMPLETE);
    out.flush();
  }

  private static String histogram(List<Inspection.Census> rows) {
    StringBuilder text = new StringBuilder(" num     #instances         #bytes  class name\n");
    for (int i = 0; i < rows.size(); i++)
      text.append(
          "%4d: %13d %14d  %s\n"
              .formatted(
                  i + 1, rows.get(i).instances(), rows.get(i).bytes(), rows.get(i).className()));
    return text.toString();
  }

  @Override
  public void close() {
    try (server) {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      System.err.println(
          "belljar: cannot remove the control socket " + file + ": " + e.getMessage());
    }
  }
}
