package dev.belljar.cli;

import dev.belljar.internal.deploy.ClassPathWatcher;
import dev.belljar.vm.explain.Explanation;
import dev.belljar.vm.explain.Explanations;
import dev.belljar.vm.explain.Inspection;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Launcher;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.VmSwitch;
import dev.belljar.vm.runtime.Ending;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Limit;
import dev.belljar.vm.runtime.Thrown;
import dev.belljar.vm.snapshot.BootCache;
import dev.belljar.vm.snapshot.BootImage;
import dev.belljar.vm.snapshot.Snapshot;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code belljar run}: one guest that has the process and its standard streams to itself. */
final class RunCommand {
  /** The launcher renames these, or the host JVM would obey them. */
  private static final List<String> HIDDEN_VARIABLES =
      List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS");

  static final String HIDING_PREFIX = "BELLJAR_HIDDEN_";

  private static final long REPORT_PATIENCE_MILLIS = 500;
  private static final Duration UNLISTED_TIME = Duration.ofMillis(300);

  private RunCommand() {}

  /** Returns the exit status. */
  static int execute(List<String> words) {
    try {
      Request request = RunParser.parse(words, System.getenv("CLASSPATH"));
      for (String notice : request.notices()) {
        System.err.println("belljar: " + notice);
      }
      if (request instanceof Request.Print print) {
        int status = print.first() == null ? 0 : run(print.first());
        if (status != 0) {
          return status;
        }
        (print.toStandardError() ? System.err : System.out).println(print.text());
        return 0;
      }
      return run((Request.Run) request);
    } catch (UsageException e) {
      System.err.println("belljar: " + e.getMessage());
      return ExitStatus.BAD_USAGE;
    } catch (InterruptedException | RuntimeException | Error e) {
      return reportCrash(new Ending.Crashed("cannot run the guest: " + e, e));
    }
  }

  private static int run(Request.Run request) throws InterruptedException {
    if (request.showVersion()) {
      System.err.println(About.version());
    }
    Ending ending;
    List<Explanation> lastMoment = List.of();
    ReportFile report;
    try (ControlSocket control =
            request.control() == null ? null : ControlSocket.at(request.control());
        Engine engine = Engines.create(request.engine())) {
      report = request.report() == null ? null : new ReportFile(request.report());
      if (report != null) {
        report.record(engine);
      }
      ClassPathWatcher watcher =
          request.isolate().swappable()
              ? new ClassPathWatcher(
                  Arrays.stream(
                          request
                              .isolate()
                              .properties()
                              .getOrDefault("java.class.path", ".")
                              .split(File.pathSeparator, -1))
                      .map(Path::of)
                      .toList(),
                  new SwapLines())
              : null;
      try (Isolate isolate = start(engine, request)) {
        Launcher.forwardSignals(isolate);
        if (watcher != null) {
          watcher.start(isolate);
        }
        ending = awaitEnd(isolate, control);
        if (ending.isKill()) {
          lastMoment = Explanations.ofKill(isolate);
        }
      }
    }
    int status = announce(ending, lastMoment);
    boolean isWritten = report == null || report.write(programOf(request.isolate()));
    return isWritten || status != 0 ? status : ExitStatus.BAD_USAGE;
  }

  /** Answers {@code belljar jcmd} meanwhile. A short run is over before it would pay for that. */
  private static Ending awaitEnd(Isolate isolate, @Nullable ControlSocket chosen)
      throws InterruptedException {
    if (chosen != null) {
      offer(isolate, chosen);
    }
    Ending early = isolate.awaitEnd(UNLISTED_TIME);
    if (early != null) {
      return early;
    }
    boolean isListed = !isolate.options().isOn(VmSwitch.DISABLE_ATTACH_MECHANISM);
    try (ControlSocket usual = isListed ? ControlSocket.inUsualPlace() : null) {
      if (usual != null) {
        offer(isolate, usual);
      }
      return isolate.awaitEnd();
    }
  }

  private static void offer(Isolate isolate, ControlSocket socket) {
    socket.serve(
        () ->
            List.of(
                new ControlSocket.Guest(
                    "", programOf(isolate.options()), new Inspection(isolate)::answer)));
  }

  /** For a source file, the JDK's launcher is left out. */
  private static String programOf(IsolateOptions options) {
    String command = options.properties().getOrDefault("sun.java.command", "");
    return options.properties().containsKey("sun.java.launcher.mode")
        ? command.substring(command.indexOf(' ') + 1)
        : command;
  }

  private static String outcomeOf(Ending ending) {
    return switch (ending) {
      case Ending.Exited(int status) -> "exited with status " + status;
      case Ending.Threw(Thrown thrown) -> "threw " + thrown.type();
      case Ending.Exceeded(Limit limit) -> "killed: " + describe(limit);
      case Ending.Killed(String reason) -> "killed: " + reason;
      case Ending.Crashed crash -> "crashed: " + crash.reason();
    };
  }

  /** Returns the exit status. */
  private static int announce(Ending ending, List<Explanation> lastMoment)
      throws InterruptedException {
    // Not a pattern switch, whose linking would add to the time of every run.
    if (ending instanceof Ending.Exited exited) {
      return exited.status();
    }
    if (ending instanceof Ending.Threw) {
      return ExitStatus.THREW;
    }
    if (ending instanceof Ending.Crashed crash) {
      return reportCrash(crash);
    }
    StringBuilder report =
        new StringBuilder("belljar: " + outcomeOf(ending) + System.lineSeparator());
    for (Explanation explanation : lastMoment) report.append(explanation.text());
    // The guest may have filled a standard error that nobody reads.
    Thread.ofPlatform().daemon().start(() -> System.err.print(report)).join(REPORT_PATIENCE_MILLIS);
    return ExitStatus.KILLED;
  }

  private static String describe(Limit limit) {
    return switch (limit) {
      case CPU -> "used more CPU time than --max-cpu";
      case TIME -> "ran for longer than --max-time";
      case OUTPUT -> "wrote more than --max-output";
    };
  }

  private static Isolate start(Engine engine, Request.Run request) {
    HostAccess access = accessFor(request);
    BootImage image = BootCache.inConfiguredFolder();
    return image != null && image.supports(request.isolate())
        ? Snapshot.load(engine, image).start(request.isolate(), access, request.program())
        : Launcher.start(engine, request.isolate(), access, request.program());
  }

  private static HostAccess accessFor(Request.Run request) {
    HostAccess.Builder access =
        HostAccess.builder().takeStreams().unlimited().maxOutput(request.maxOutput());
    boolean allowsAll = false;
    for (Grant grant : request.grants()) {
      grant.applyTo(access);
      allowsAll |= grant.kind() == Grant.Kind.ALL;
    }
    if (allowsAll) {
      for (String name : HIDDEN_VARIABLES) {
        String value = System.getenv(HIDING_PREFIX + name);
        if (value != null) {
          access.variable(name, value);
        }
      }
    } else if (request.program().mode() == Program.Mode.SOURCE) {
      // The folder is to a source file what the class path is to a class.
      Path source = Path.of(request.program().arguments().getFirst()).toAbsolutePath();
      access.allowRead(source).allowRead(source.resolveSibling("."));
    }
    return access.build();
  }

  private static int reportCrash(Ending.Crashed crash) {
    System.err.println("belljar: crashed: " + crash.reason());
    Throwable cause = crash.cause();
    if (cause != null && Boolean.getBoolean("belljar.debug")) {
      cause.printStackTrace();
    } else if (cause != null) {
      System.err.println("belljar: for details, set BELLJAR_HOST_OPTIONS=-Dbelljar.debug=true");
    }
    return ExitStatus.CRASHED;
  }
}
