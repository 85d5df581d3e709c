package dev.belljar.cli.jcmd;

import dev.belljar.cli.messages.FileProblems;
import dev.belljar.cli.options.UsageException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code belljar jcmd}: the client of a {@link ControlSocket}. */
@Command(
    name = "jcmd",
    description = "Look into a guest of run or serve. Without arguments, list your guests.",
    customSynopsis = "belljar jcmd [GUEST COMMAND]",
    footer = {
      "",
      "GUEST is an id from the list, a main class or file name, or a --control socket.",
      "",
      "Commands:",
      "  Thread.print        Stacks and deadlocks.",
      "  GC.class_histogram  Reachable instances and bytes for each class.",
      "  GC.heap_info        How full the spaces of the heap are.",
      "  GC.retained         The classes that retain most, and a path from a root.",
      "  GC.heap_dump FILE   Write the heap in HPROF format.",
      "  GC.paths [CLASS]    What holds a class's instances, or the guest's loaders.",
      "  VM.classloaders     The loader tree."
    })
public final class JcmdCommand implements Callable<Integer> {
  private static final String HEAP_DUMP = "GC.heap_dump";
  private static final String COMMANDS =
      "Thread\\.print|GC\\.class_histogram|GC\\.retained|GC\\.heap_dump .+|GC\\.paths( \\S+)?|VM\\.classloaders";

  /** A process opens its socket only after a while, so one that has just started gets this long. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  @Parameters(hidden = true)
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (words.isEmpty()) list();
    else ask(words.getFirst(), String.join(" ", words.subList(1, words.size())));
    return 0;
  }

  private static void list() throws IOException, InterruptedException {
    List<RunningGuest> guests = RunningGuest.all();
    guests.forEach(System.out::println);
    if (guests.isEmpty()) System.err.println("belljar: none of your guests is running");
  }

  private void ask(String word, String command) throws IOException, InterruptedException {
    if (words.size() > 3 || !command.matches(COMMANDS))
      throw new UsageException(
          (command.isEmpty()
                  ? "expected a guest and a command"
                  : command.equals(HEAP_DUMP)
                      ? HEAP_DUMP + " needs a file"
                      : "unknown command '" + command + "'")
              + " (see 'belljar jcmd --help')");
    RunningGuest guest = find(word);
    if (command.startsWith(HEAP_DUMP)) dump(guest, Path.of(words.getLast()));
    else guest.ask(command, System.out);
  }

  /**
   * A dump holds the guest's secrets, so it is its owner's alone. A folder gets HotSpot's name for
   * one.
   */
  private static void dump(RunningGuest guest, Path place) throws IOException {
    Path file =
        Files.isDirectory(place)
            ? place.resolve("java_pid" + guest.socket().getFileName() + ".hprof")
            : place;
    OutputStream out;
    try {
      out =
          Channels.newOutputStream(
              Files.newByteChannel(
                  file,
                  Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                  PosixFilePermissions.asFileAttribute(
                      PosixFilePermissions.fromString("rw-------"))));
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": " + FileProblems.of(e), e);
    }
    try (out) {
      guest.ask(HEAP_DUMP, out);
    } catch (IOException e) {
      Files.deleteIfExists(file);
      throw e;
    }
    System.out.println("Heap dump file created: " + file);
  }

  private static RunningGuest find(String word) throws IOException, InterruptedException {
    List<RunningGuest> found = matching(word);
    for (long start = System.nanoTime();
        found.isEmpty() && System.nanoTime() - start < PATIENCE.toNanos();
        found = matching(word)) Thread.sleep(PATIENCE.dividedBy(20));
    if (found.isEmpty())
      throw new UsageException(
          "no guest of yours goes by '" + word + "' ('belljar jcmd' lists them)");
    if (found.size() > 1)
      throw new UsageException(
          "several guests go by '"
              + word
              + "'; name one by its id:"
              + found.stream().map(guest -> "\n  " + guest).collect(Collectors.joining()));
    return found.getFirst();
  }

  private static List<RunningGuest> matching(String word) throws IOException, InterruptedException {
    Path path = Path.of(word);
    if (!Files.exists(path) || !Files.readAttributes(path, BasicFileAttributes.class).isOther())
      return RunningGuest.goingBy(word);
    try {
      return RunningGuest.behind(path);
    } catch (IOException e) {
      throw new IOException("no guest answers at " + word + ": " + e.getMessage(), e);
    }
  }
}
