package dev.belljar.cli;

import dev.belljar.Applications;
import dev.belljar.Engine;
import dev.belljar.Grants;
import dev.belljar.Limits;
import dev.belljar.Settings;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code belljar serve}: runs the jars in a folder, and follows changes to it, until a signal. */
@Command(
    name = "serve",
    description =
        "Run each executable jar in a folder in its own isolate. Adding, overwriting and removing a jar deploys, redeploys and stops it.",
    customSynopsis = "belljar serve [GRANTS] [LIMITS] DIR",
    sortOptions = false,
    footer = {
      "",
      "Grants, for all applications:",
      "  --allow-read=PATH, --allow-write=PATH, --allow-net=HOST:PORT,",
      "  --allow-env[=NAME], --allow-run[=PROGRAM], --allow-all",
      "",
      "Example:",
      "  belljar serve --allow-net='*:8080' -Xmx512m apps"
    })
final class ServeCommand implements Callable<Integer> {
  @Option(names = "--max-threads", paramLabel = "N", description = "Threads (default: 1024).")
  private String threads = "1024";

  @Option(
      names = "--max-open-files",
      paramLabel = "N",
      description = "Open files and sockets (default: 8192).")
  private String openFiles = "8192";

  @Option(names = "--max-cpu", paramLabel = "TIME", description = "CPU time until a restart.")
  private @Nullable String cpu;

  @Option(names = "--max-time", paramLabel = "TIME", description = "Wall time until a restart.")
  private @Nullable String time;

  @Option(names = "--max-output", paramLabel = "SIZE", description = "Output until a restart.")
  private @Nullable String output;

  @Option(
      names = "--drain-time",
      paramLabel = "TIME",
      description = "How long a replaced version keeps its connections (default: 10s).")
  private String drainTime = "10s";

  @Option(
      names = "-D",
      paramLabel = "NAME=VALUE",
      mapFallbackValue = "",
      description = "Set a system property.")
  private Map<String, String> properties = new LinkedHashMap<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help. -XmxSIZE sets the heap (default: 256m), -XssSIZE the stacks.")
  private boolean help;

  @Parameters(hidden = true)
  private List<String> words = new ArrayList<>();

  private boolean isListed = true;

  /** Unknown options are kept among the words, for those that are spelled as {@code run}'s are. */
  static CommandLine commandLine() {
    return new CommandLine(new ServeCommand()).setUnmatchedOptionsArePositionalParams(true);
  }

  @Override
  public Integer call() throws InterruptedException {
    try {
      Limits.Builder limits = limits();
      Grants grants = Grants.none();
      List<String> folders = new ArrayList<>();
      for (String word : words) {
        Grant grant = Grant.parse(word);
        if (grant != null) grants = grant.addTo(grants);
        else if (word.startsWith("-Xmx")) limits.heap(Quantities.size(word, word.substring(4)));
        else if (word.startsWith("-Xss")) limits.stack(Quantities.size(word, word.substring(4)));
        else if (word.equals(ControlSocket.DISABLING_OPTION)) isListed = false;
        else if (word.startsWith("-"))
          throw new UsageException("unknown option '" + word + "' (see 'belljar serve --help')");
        else folders.add(word);
      }
      if (folders.size() != 1) throw new UsageException("serve needs one folder of jars");
      Settings.Builder settings =
          Settings.builder()
              .limits(limits.build())
              .grants(grants)
              .stdout(new FileOutputStream(FileDescriptor.out))
              .stderr(new FileOutputStream(FileDescriptor.err));
      properties.forEach(settings::property);
      serve(
          Path.of(folders.getFirst()),
          settings.build(),
          Quantities.duration("--drain-time=" + drainTime, drainTime));
      return 0;
    } catch (UsageException | IllegalArgumentException e) {
      System.err.println("belljar: " + e.getMessage());
      return ExitStatus.BAD_USAGE;
    }
  }

  /** What adds up over a program's life has no limit unless one is given. */
  private Limits.Builder limits() {
    return Limits.builder()
        .threads(Quantities.integer("--max-threads=" + threads, threads, 1, Integer.MAX_VALUE))
        .openFiles(
            Quantities.integer("--max-open-files=" + openFiles, openFiles, 3, Integer.MAX_VALUE))
        .cpu(cpu == null ? Limits.FOREVER : Quantities.duration("--max-cpu=" + cpu, cpu))
        .time(time == null ? Limits.FOREVER : Quantities.duration("--max-time=" + time, time))
        .output(output == null ? Long.MAX_VALUE : Quantities.size("--max-output=" + output, output))
        .bytesWritten(Long.MAX_VALUE);
  }

  private static List<ControlSocket.Guest> guestsOf(Applications applications) {
    List<ControlSocket.Guest> guests = new ArrayList<>();
    applications
        .inspectors()
        .forEach(
            (jar, inspector) ->
                guests.add(
                    new ControlSocket.Guest(
                        String.valueOf(jar.getFileName()), jar.toString(), inspector::jcmd)));
    return guests;
  }

  private void serve(Path folder, Settings settings, Duration drainTime)
      throws InterruptedException {
    if (!Files.isDirectory(folder)) throw new UsageException("cannot read the folder " + folder);
    Engine engine = Engine.create();
    Applications applications =
        Applications.serve(
            engine, folder, settings, drainTime, event -> System.err.println(StatusLine.of(event)));
    ControlSocket control = isListed ? ControlSocket.inUsualPlace() : null;
    if (control != null) control.serve(() -> guestsOf(applications));
    Runnable stop =
        () -> {
          if (control != null) control.close();
          applications.close();
          engine.close();
          System.err.println("belljar: stopped");
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop));
    System.err.println("belljar: serving " + folder);
    Thread.currentThread().join();
  }
}
