package dev.belljar.cli.serve;

import dev.belljar.Applications;
import dev.belljar.Engine;
import dev.belljar.Limits;
import dev.belljar.Settings;
import dev.belljar.cli.jcmd.ControlSocket;
import dev.belljar.cli.options.GrantOption;
import dev.belljar.cli.options.LimitOption;
import dev.belljar.cli.options.UsageException;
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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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
      "The grants and limits hold for each application.",
      "",
      "Example:",
      "  belljar serve --allow-net='*:8080' -Xmx512m apps"
    })
public final class ServeCommand implements Callable<Integer> {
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
  private Duration drainTime = Duration.ofSeconds(10);

  @Option(
      names = "-D",
      paramLabel = "NAME=VALUE",
      mapFallbackValue = "",
      description = "Set a system property.")
  private Map<String, String> properties = new LinkedHashMap<>();

  @Option(
      names = "-X",
      paramLabel = "OPTION",
      description = "As for run, such as -Xmx512m (default: 256m), -Xss2m or -XX:NewRatio=3.")
  private List<String> tuning = new ArrayList<>();

  @Mixin private GrantOption.Mixin granted = new GrantOption.Mixin();

  @Parameters(paramLabel = "DIR", description = "The folder of jars.")
  private Path folder = Path.of("");

  /** What adds up over a program's life has no limit unless one is given. */
  private Limits limits() {
    Limits.Builder limits =
        Limits.builder()
            .cpu(Limits.FOREVER)
            .time(Limits.FOREVER)
            .output(Long.MAX_VALUE)
            .bytesWritten(Long.MAX_VALUE);
    LimitOption.THREADS.setOption(limits, threads);
    LimitOption.OPEN_FILES.setOption(limits, openFiles);
    LimitOption.CPU.setOption(limits, cpu);
    LimitOption.TIME.setOption(limits, time);
    LimitOption.OUTPUT.setOption(limits, output);
    return limits.build();
  }

  private Settings settings(List<String> vmOptions) {
    Settings.Builder settings =
        Settings.builder()
            .limits(limits())
            .grants(granted.grants())
            .options(vmOptions.toArray(String[]::new))
            .stdout(new FileOutputStream(FileDescriptor.out))
            .stderr(new FileOutputStream(FileDescriptor.err));
    properties.forEach(settings::property);
    return settings.build();
  }

  private static List<ControlSocket.Guest> guestsOf(Applications applications) {
    List<ControlSocket.Guest> guests = new ArrayList<>();
    applications
        .inspectors()
        .forEach(
            (jar, inspector) ->
                guests.add(
                    new ControlSocket.Guest(
                        String.valueOf(jar.getFileName()), jar.toString(), inspector)));
    return guests;
  }

  @Override
  public Integer call() throws InterruptedException {
    List<String> vmOptions = tuning.stream().map("-X"::concat).toList();
    Settings settings = settings(vmOptions);
    if (!Files.isDirectory(folder)) throw new UsageException("cannot read the folder " + folder);
    Engine engine = Engine.builder().suit(settings).build();
    Applications applications =
        Applications.serve(
            engine, folder, settings, drainTime, event -> System.err.println(StatusLine.of(event)));
    ControlSocket control =
        ControlSocket.isAllowedBy(vmOptions)
            ? ControlSocket.inUsualPlace(ProcessHandle.current().pid())
            : null;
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
    return 0;
  }
}
