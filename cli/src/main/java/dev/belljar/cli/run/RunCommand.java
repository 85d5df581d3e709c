package dev.belljar.cli.run;

import dev.belljar.Engine;
import dev.belljar.Explanation;
import dev.belljar.Isolate;
import dev.belljar.Outcome;
import dev.belljar.Program;
import dev.belljar.Result;
import dev.belljar.Swap;
import dev.belljar.cli.jcmd.ControlSocket;
import dev.belljar.cli.messages.Endings;
import dev.belljar.cli.messages.ExitStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code belljar run}: one guest, with its caller's folder, streams and signals. */
public final class RunCommand {
  private static final long LAST_WORDS_PATIENCE_MILLIS = 500;
  private static final Duration UNLISTED_TIME = Duration.ofMillis(300);

  private final Caller caller;

  public RunCommand(Caller caller) {
    this.caller = caller;
  }

  /** Takes the words after {@code run}, and returns the exit status. */
  public int execute(List<String> words) {
    try {
      Request request = RunParser.parse(words, caller);
      return request instanceof Request.Print print ? print(print) : run((Request.Run) request);
    } catch (Caller.Refusal refusal) {
      throw refusal;
    } catch (IllegalArgumentException e) {
      caller.err().println("belljar: " + e.getMessage());
      return ExitStatus.BAD_USAGE;
    } catch (InterruptedException | RuntimeException | Error e) {
      announce(new Outcome.Crashed("cannot run the guest: " + e, e));
      return ExitStatus.CRASHED;
    }
  }

  private int print(Request.Print request) throws InterruptedException {
    int status = request.first() == null ? 0 : run(request.first());
    if (status == 0)
      (request.toStandardError() ? caller.err() : caller.out()).println(request.text());
    return status;
  }

  private int run(Request.Run request) throws InterruptedException {
    Engine engine = request.restarts() ? null : caller.engineFor(request.settings());
    if (request.showVersion()) caller.err().println(Engine.version());
    try (ControlSocket control =
            request.control() == null ? null : ControlSocket.at(request.control());
        ReportFile report = request.report() == null ? null : new ReportFile(request.report())) {
      Result result =
          engine == null ? runRestarting(request, control) : runOnce(engine, request, control);
      if (result.outcome() instanceof Outcome.Crashed crash) announce(crash);
      else if (!Endings.isOwn(result.outcome())) announceKill(result);
      int status = Endings.status(result.outcome());
      boolean isWritten = report == null || report.write(result, caller.err());
      return isWritten || status != 0 ? status : ExitStatus.BAD_USAGE;
    }
  }

  private Result runOnce(Engine engine, Request.Run request, @Nullable ControlSocket control)
      throws InterruptedException {
    try (Isolate isolate = engine.start(request.program(), request.settings())) {
      caller.forwardSignals(isolate);
      if (control != null) offer(() -> isolate, request.program(), control);
      return awaitEnd(isolate, request);
    }
  }

  private Result runRestarting(Request.Run request, @Nullable ControlSocket control)
      throws InterruptedException {
    try (Swap.Restarter restarter = caller.startRestarting(request.program(), request.settings());
        ControlSocket usual = request.isListed() ? caller.openControl() : null) {
      offer(restarter::isolate, request.program(), control);
      offer(restarter::isolate, request.program(), usual);
      return restarter.await();
    }
  }

  /** Answers {@code belljar jcmd} meanwhile. A short run is over before it would pay for that. */
  private Result awaitEnd(Isolate isolate, Request.Run request) throws InterruptedException {
    Optional<Result> early = isolate.await(UNLISTED_TIME);
    if (early.isPresent()) return early.get();
    try (ControlSocket usual = request.isListed() ? caller.openControl() : null) {
      offer(() -> isolate, request.program(), usual);
      return isolate.await();
    }
  }

  private static void offer(
      Supplier<Isolate> isolate, Program program, @Nullable ControlSocket socket) {
    if (socket != null)
      socket.serve(
          () ->
              List.of(new ControlSocket.Guest("", program.toString(), isolate.get().inspector())));
  }

  /** The explanations of uncaught errors have been printed already. */
  private void announceKill(Result result) throws InterruptedException {
    StringBuilder text = new StringBuilder("belljar: " + Endings.describe(result.outcome()) + "\n");
    for (Explanation each : result.explanations())
      if (each.kind().equals("deadlock") || each.kind().equals("stacks")) text.append(each);
    // The guest may have filled a standard error that nobody reads.
    Thread.ofPlatform()
        .daemon()
        .start(() -> caller.err().print(text))
        .join(LAST_WORDS_PATIENCE_MILLIS);
  }

  private void announce(Outcome.Crashed crash) {
    caller.err().println("belljar: " + Endings.describe(crash));
    Throwable cause = crash.cause();
    if (cause == null) return;
    if (Boolean.getBoolean("belljar.debug")) cause.printStackTrace(caller.err());
    else
      caller.err().println("belljar: for details, set BELLJAR_HOST_OPTIONS=-Dbelljar.debug=true");
  }
}
