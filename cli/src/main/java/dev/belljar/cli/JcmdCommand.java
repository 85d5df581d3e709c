package dev.belljar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belljar.vm.host.DumpFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code belljar jcmd}: the client of a {@link ControlSocket}. */
@Command(
    name = "jcmd",
    description = "Look into a guest that was started with run --control=SOCKET.",
    customSynopsis = "belljar jcmd SOCKET COMMAND",
    footer = {
      "",
      "Commands:",
      "  Thread.print        Stacks and deadlocks.",
      "  GC.class_histogram  Reachable instances and bytes for each class.",
      "  GC.heap_dump FILE   Write the heap in HPROF format.",
      "  GC.paths [CLASS]    What holds a class's instances, or the guest's loaders.",
      "  VM.classloaders     The loader tree."
    })
final class JcmdCommand implements Callable<Integer> {
  private static final String COMMANDS =
      "Thread\\.print|GC\\.class_histogram|GC\\.heap_dump .+|GC\\.paths( \\S+)?|VM\\.classloaders";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  private boolean help;

  @Parameters(hidden = true)
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    String command = String.join(" ", words.stream().skip(1).toList());
    if (words.size() > 3 || !command.matches(COMMANDS)) {
      System.err.println("belljar: expected a socket and a command (see 'belljar jcmd --help')");
      return ExitStatus.BAD_USAGE;
    }
    try (SocketChannel guest = SocketChannel.open(UnixDomainSocketAddress.of(words.getFirst()))) {
      if (command.startsWith(ControlSocket.HEAP_DUMP)) {
        try (OutputStream file = DumpFile.create(Path.of(words.getLast()))) {
          ask(guest, ControlSocket.HEAP_DUMP, file);
        }
      } else {
        ask(guest, command, System.out);
      }
      return 0;
    } catch (IOException e) {
      System.err.println("belljar: " + command + " failed for " + words.getFirst() + ": " + e);
      return ExitStatus.BAD_USAGE;
    }
  }

  static void ask(SocketChannel guest, String command, OutputStream answer) throws IOException {
    Channels.newOutputStream(guest).write(command.getBytes(UTF_8));
    guest.shutdownOutput();
    InputStream in = Channels.newInputStream(guest);
    byte[] chunk = new byte[1 << 16];
    // One byte is always held back, because the last is no part of the answer.
    int last = in.read();
    for (int count = in.read(chunk); count > 0; count = in.read(chunk)) {
      answer.write(last);
      answer.write(chunk, 0, count - 1);
      last = chunk[count - 1];
    }
    answer.flush();
    if (last != ControlSocket.COMPLETE)
      throw new IOException("the guest has ended, or belongs to another user");
  }
}
