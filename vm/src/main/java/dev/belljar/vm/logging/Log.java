package dev.belljar.vm.logging;

import dev.belljar.vm.host.process.ClientProcess;
import dev.belljar.vm.options.LogOutput;
import dev.belljar.vm.options.LogOutput.Decorator;
import dev.belljar.vm.options.LogTopic;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An isolate's log, in the format of HotSpot's unified logging, which existing tools read. */
public final class Log {
  private volatile List<LogOutput> outputs;
  private final @Nullable ClientProcess client;
  private final long startNanos = System.nanoTime();

  public Log(List<LogOutput> outputs, @Nullable ClientProcess client) {
    this.client = client;
    this.outputs = outputs;
  }

  /** Ask before building a message. */
  public boolean isEnabled(LogTopic topic) {
    for (LogOutput output : outputs) if (output.topics().contains(topic)) return true;
    return false;
  }

  /** Whether any topic with this tag is. */
  boolean isEnabled(String tag) {
    for (LogOutput output : outputs)
      for (LogTopic topic : output.topics()) if (topic.tags().contains(tag)) return true;
    return false;
  }

  public boolean isOnStandardOutput(LogTopic topic) {
    for (LogOutput output : outputs)
      if (output.isStandardOutput() && output.topics().contains(topic)) return true;
    return false;
  }

  /** What the guest's beans do on {@code setVerbose}. */
  public synchronized void setOnStandardOutput(
      Consumer<String> printer, LogTopic topic, boolean on) {
    List<LogOutput> changed = new ArrayList<>(outputs);
    if (changed.stream().noneMatch(LogOutput::isStandardOutput))
      changed.add(new LogOutput(Set.of(), LogOutput.DEFAULT_DECORATORS, printer, true));
    changed.replaceAll(output -> output.isStandardOutput() ? output.with(topic, on) : output);
    outputs = changed;
  }

  public void write(LogTopic topic, String message) {
    write(topic, System.nanoTime(), message);
  }

  /** For an event that took place at the given {@link System#nanoTime}. */
  synchronized void write(LogTopic topic, long nanos, String message) {
    for (LogOutput output : outputs) {
      if (!output.topics().contains(topic)) continue;
      StringBuilder line = new StringBuilder();
      for (Decorator decorator : Decorator.values()) {
        if (output.decorators().contains(decorator)) {
          line.append('[').append(decoration(decorator, topic, nanos)).append(']');
        }
      }
      output.lines().accept(line.append(line.isEmpty() ? "" : " ").append(message).toString());
    }
  }

  private String decoration(Decorator decorator, LogTopic topic, long nanos) {
    long uptime = nanos - startNanos;
    return switch (decorator) {
      case TIME -> timestamp(ZoneId.systemDefault(), nanos);
      case UTCTIME -> timestamp(ZoneOffset.UTC, nanos);
      case UPTIME -> thousandths(uptime / 1_000_000) + "s";
      case TIMEMILLIS ->
          System.currentTimeMillis() - (System.nanoTime() - nanos) / 1_000_000 + "ms";
      case UPTIMEMILLIS -> uptime / 1_000_000 + "ms";
      case TIMENANOS -> nanos + "ns";
      case UPTIMENANOS -> uptime + "ns";
      case PID -> Long.toString(ClientProcess.idOf(client));
      case LEVEL -> topic.level().name().toLowerCase(Locale.ROOT);
      case TAGS -> String.join(",", topic.tags());
    };
  }

  private static String timestamp(ZoneId zone, long nanos) {
    return OffsetDateTime.now(zone)
        .minusNanos(System.nanoTime() - nanos)
        .format(DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSZ", Locale.ROOT));
  }

  static String thousandths(long value) {
    return BigDecimal.valueOf(value, 3).toPlainString();
  }
}
