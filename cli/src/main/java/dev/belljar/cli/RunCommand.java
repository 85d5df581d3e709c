package dev.belljar.cli;

import dev.belljar.vm.explain.Explanation;
import dev.belljar.vm.explain.Explanations;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Launcher;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.runtime.Ending;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Limit;
import dev.belljar.vm.snapshot.BootCache;
import dev.belljar.vm.snapshot.BootImage;
import dev.belljar.vm.snapshot.Snapshot;
import java.nio.file.Path;
import java.util.List;

/** {@code belljar run}: one guest that has the process and its standard streams to itself. */
final class RunCommand {
  /** The launcher renames these, or the host JVM would obey them. */
  private static final List<String> HIDDEN_VARIABLES =
      List.of("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS");

  static final String HIDING_PREFIX = "BELLJAR_HIDDEN_";

  private static final long REPORT_PATIENCE_MILLIS = 500;

  private RunCommand() {}

  /** Returns the exit status. */
  static int execute(List<String> words) {
    try {
      Request request = RunParser.parse(words, System.getenv("CLASSPATH"));
      if (request instanceof Request.Print print) {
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
    try (ControlSocket control =
            request.control() == null ? null : new ControlSocket(request.control());
        Engine engine = Engines.create(request.engine());
        Isolate isolate = start(engine, request)) {
      Launcher.forwardSignals(isolate);
      if (control != null) {
        control.serve(isolate);
      }
      ending = isolate.awaitEnd();
      if (ending.isKill()) {
        lastMoment = Explanations.ofKill(isolate);
      }
    }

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
    StringBuilder report = new StringBuilder("belljar: killed: ");
    report.append(
        ending instanceof Ending.Exceeded exceeded
            ? describe(exceeded.limit())
            : ((Ending.Killed) ending).reason());
    report.append(System.lineSeparator());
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
        HostAccess.builder().inheritStreams().unlimited().maxOutput(request.maxOutput());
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
