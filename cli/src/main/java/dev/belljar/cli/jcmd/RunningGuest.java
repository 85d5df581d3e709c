package dev.belljar.cli.jcmd;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A guest in another process, reached through that one's {@link ControlSocket}.
 *
 * @param name empty if it has the process to itself
 */
record RunningGuest(Path socket, String name, String program) {
  /** A process that has been suspended takes the connection, but never answers. */
  private static final int PATIENCE_SECONDS = 5;

  /** The guests of the user's processes that answer, by process id. */
  static List<RunningGuest> all() throws IOException, InterruptedException {
    return inProcesses(_ -> true);
  }

  /** A process id spares asking the others. */
  static List<RunningGuest> goingBy(String word) throws IOException, InterruptedException {
    String process = word.split("/", 2)[0];
    return inProcesses(id -> id.equals(process) || !process.matches("\\d+")).stream()
        .filter(guest -> guest.goesBy(word))
        .toList();
  }

  private static List<RunningGuest> inProcesses(Predicate<String> wanted)
      throws IOException, InterruptedException {
    List<Callable<List<RunningGuest>>> questions = new ArrayList<>();
    try (Stream<Path> sockets = Files.list(ControlFolder.open())) {
      sockets
          .filter(socket -> wanted.test(socket.getFileName().toString()))
          .sorted(
              Comparator.comparingInt((Path socket) -> socket.toString().length())
                  .thenComparing(Comparator.naturalOrder()))
          .forEach(socket -> questions.add(() -> unlessStale(socket)));
    }
    List<RunningGuest> all = new ArrayList<>();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<List<RunningGuest>> answer :
          threads.invokeAll(questions, PATIENCE_SECONDS, TimeUnit.SECONDS))
        if (answer.state() == Future.State.SUCCESS) all.addAll(answer.resultNow());
    }
    return all;
  }

  private static List<RunningGuest> unlessStale(Path socket) throws IOException {
    try {
      return behind(socket);
    } catch (ConnectException refused) {
      ControlSocket.removeIfStale(socket);
      return List.of();
    }
  }

  static List<RunningGuest> behind(Path socket) throws IOException {
    ByteArrayOutputStream list = new ByteArrayOutputStream();
    request(socket, "", list);
    return list.toString(UTF_8)
        .lines()
        .map(line -> line.split("\t", 2))
        .map(cells -> new RunningGuest(socket, cells[0], cells[1]))
        .toList();
  }

  /** The process id, and for a served jar a slash and its name. */
  String id() {
    return socket.getFileName() + (name.isEmpty() ? "" : "/" + name);
  }

  /** Whether the word is this guest's id, its process's, or the class or file that it runs. */
  private boolean goesBy(String word) {
    String main = program.split(" ", 2)[0];
    return word.equals(id())
        || word.equals(socket.getFileName().toString())
        || word.equals(name)
        || main.equals(word)
        || main.endsWith("/" + word);
  }

  void ask(String command, OutputStream answer) throws IOException {
    request(socket, name + "\n" + command, answer);
  }

  private static void request(Path socket, String request, OutputStream answer) throws IOException {
    try (SocketChannel process = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      Channels.newOutputStream(process).write(request.getBytes(UTF_8));
      process.shutdownOutput();
      InputStream in = Channels.newInputStream(process);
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

  @Override
  public String toString() {
    return id() + " " + program;
  }
}
