package dev.belljar.internal.report;

import dev.belljar.vm.explain.Words;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.outcome.Limit;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.recording.Failures;
import dev.belljar.vm.recording.Recorder;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Meter;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Words how a recorded run ended, and what went wrong in it. */
final class Troubles {
  /** The texts are indices. */
  record Trouble(int title, int details) {}

  private final Isolate isolate;
  private final Failures failures;
  private final Ending ending;
  private final Charset charset;

  Troubles(Recorder recorder) {
    isolate = recorder.isolate();
    failures = recorder.failures();
    ending = Objects.requireNonNull(isolate.ending());
    String encoding =
        isolate
            .options()
            .properties()
            .getOrDefault("stderr.encoding", System.getProperty("stderr.encoding"));
    charset = Charset.forName(encoding, StandardCharsets.UTF_8);
  }

  boolean succeeded() {
    return ending.equals(new Ending.Exited(0));
  }

  String outcome() {
    return switch (ending) {
      case Ending.Exited _ when failures.launchError() != null -> "could not be launched";
      case Ending.Exited(int status) ->
          "exited with status "
              + status
              + (failures.signals().isEmpty()
                  ? ""
                  : " after SIG" + failures.signals().getLast().name());
      case Ending.Threw(Thrown thrown) ->
          "threw "
              + thrown.type()
              + (thrown.outOfMemory()
                  ? ", with a heap of at most " + Words.bytes(isolate.heap().max())
                  : "");
      case Ending.Exceeded(Limit limit) -> "killed at its limit " + valueOf(limit);
      case Ending.Killed(String reason) -> "killed: " + reason;
      case Ending.Crashed crash -> "crashed: " + crash.reason();
    };
  }

  /**
   * An isolate that is called may have passed the limit of one call instead, which is not known.
   */
  private String valueOf(Limit limit) {
    return switch (limit) {
      case FUEL -> "on fuel";
      case CPU -> "on CPU time" + seconds(isolate.options().maxCpu());
      case TIME -> "on wall time" + seconds(isolate.options().maxTime());
      case OUTPUT -> "on output, " + Words.bytes(isolate.host().access().maxOutput());
    };
  }

  private static String seconds(@Nullable Duration limit) {
    long nanos = Meter.nanos(limit);
    return nanos == Meter.UNLIMITED ? "" : ", " + seconds(nanos);
  }

  private static String seconds(long nanos) {
    return BigDecimal.valueOf(TimeUnit.NANOSECONDS.toMillis(nanos), 3)
            .stripTrailingZeros()
            .toPlainString()
        + " s";
  }

  List<Trouble> all(Texts texts) {
    List<Trouble> all = new ArrayList<>();
    BiConsumer<String, String> add =
        (title, details) -> all.add(new Trouble(texts.name(title), texts.whole(details)));
    Failures.Printed launchError = failures.launchError();
    if (launchError != null)
      add.accept("The program could not be launched", launchError.text(charset));
    for (Failures.Signal signal : failures.signals())
      add.accept("Got SIG" + signal.name() + " at " + seconds(signal.nanos()), "");
    if (ending.isKill() || ending instanceof Ending.Crashed)
      add.accept("The program was stopped", outcome());
    for (Failures.Uncaught each : failures.uncaught())
      add.accept(
          "Uncaught in thread \"" + each.thread() + "\" at " + seconds(each.nanos()),
          detailsOf(each));
    long leftOut = failures.uncaughtCount() - failures.uncaught().size();
    if (leftOut > 0) add.accept(leftOut + " more uncaught errors are left out", "");
    return all;
  }

  /** What was printed has the whole message, as its class words it, and the suppressed errors. */
  private String detailsOf(Failures.Uncaught uncaught) {
    String printed = uncaught.printed().text(charset);
    String opening = "Exception in thread \"" + uncaught.thread() + "\" ";
    if (printed.startsWith(opening) && printed.contains("\n\tat "))
      return printed.substring(opening.length());
    StringBuilder text = new StringBuilder();
    for (Thrown each = uncaught.error(); each != null; each = each.cause()) {
      text.append(text.isEmpty() ? "" : "Caused by: ")
          .append(each.type())
          .append(each.message() == null ? "" : ": " + each.message())
          .append('\n');
      for (StackTraceElement frame : each.frames()) text.append("\tat ").append(frame).append('\n');
    }
    return text.toString();
  }
}
