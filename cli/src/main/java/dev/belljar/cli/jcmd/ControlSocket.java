package dev.belljar.cli.jcmd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.Explanation;
import dev.belljar.Inspector;
import dev.belljar.IsolateEndedException;
import dev.belljar.cli.options.UsageException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code belljar jcmd} for the guests of this process, and only to the user who started it.
 *
 * <p>A client writes a guest's name, a line break and a command, and shuts its output. It gets the
 * answer and then {@link #COMPLETE}. An empty request gets a line for each guest: its name, a tab,
 * and what it runs.
 */
public final class ControlSocket implements AutoCloseable {
  static final byte COMPLETE = 4;
  private static final int MAX_REQUEST = 4096;
  private static final Duration RETRY = Duration.ofMillis(100);

  /**
   * @param name empty for a guest that has the process to itself
   */
  public record Guest(String name, String program, Inspector inspector) {
    public Guest {
      name = Explanation.printable(name);
      program = Explanation.printable(program);
    }
  }

  private final Path file;
  private final ServerSocketChannel server;
  private final UserPrincipal owner;

  private ControlSocket(Path file) throws IOException {
    this.file = file;
    server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      server.bind(UnixDomainSocketAddress.of(file));
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      owner = Files.getOwner(file);
    } catch (IOException e) {
      server.close();
      throw e;
    }
  }

  /** Whether the options of a JVM leave its guest in the list. */
  public static boolean isAllowedBy(List<String> vmOptions) {
    return vmOptions.lastIndexOf("-XX:+DisableAttachMechanism")
        <= vmOptions.lastIndexOf("-XX:-DisableAttachMechanism");
  }

  /** Opens a socket at a path of the user's choice, which must not exist. */
  public static ControlSocket at(Path file) {
    try {
      return new ControlSocket(file);
    } catch (IOException e) {
      throw new UsageException("cannot create the control socket " + file + ": " + e.getMessage());
    }
  }

  /**
   * Where {@code belljar jcmd} looks. Null if that is not possible, which must not stop a guest.
   */
  public static @Nullable ControlSocket inUsualPlace(long pid) {
    try {
      Path file = ControlFolder.open().resolve(Long.toString(pid));
      if (Files.exists(file)) removeIfStale(file);
      return new ControlSocket(file);
    } catch (IOException | UnsupportedOperationException | LinkageError unavailable) {
      return null;
    }
  }

  /** A process that was killed outright leaves its socket behind. */
  static void removeIfStale(Path file) throws IOException {
    try {
      SocketChannel.open(UnixDomainSocketAddress.of(file)).close();
    } catch (ConnectException nobodyListens) {
      Files.deleteIfExists(file);
    }
  }

  public void serve(Supplier<List<Guest>> guests) {
    Thread.Builder threads = Thread.ofPlatform().name("belljar-control").daemon();
    threads.start(
        () -> {
          while (server.isOpen()) {
            try {
              SocketChannel client = server.accept();
              threads.start(() -> attend(client, guests));
            } catch (IOException | OutOfMemoryError closedOrOverloaded) {
              LockSupport.parkNanos(RETRY.toNanos());
            }
          }
        });
  }

  private void attend(SocketChannel client, Supplier<List<Guest>> guests) {
    try (client) {
      if (!client.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(owner)) return;
      String[] request =
          new String(Channels.newInputStream(client).readNBytes(MAX_REQUEST), UTF_8).split("\n", 2);
      OutputStream out = new BufferedOutputStream(Channels.newOutputStream(client));
      if (request.length == 1) {
        for (Guest guest : guests.get())
          out.write((guest.name + "\t" + guest.program + "\n").getBytes(UTF_8));
      } else {
        Guest guest =
            guests.get().stream()
                .filter(each -> each.name.equals(request[0]))
                .findFirst()
                .orElse(null);
        if (guest == null) return;
        guest.inspector.jcmd(request[1], out);
      }
      out.write(COMPLETE);
      out.flush();
    } catch (IOException
        | IllegalArgumentException
        | IsolateEndedException
        | OutOfMemoryError failed) {
      // The client sees that its answer is not complete.
    }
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
