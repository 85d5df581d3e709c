package dev.belljar.vm.options;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One destination of {@code -Xlog}.
 *
 * @param lines takes each line without its terminator, perhaps while all guest threads are stopped
 * @param isStandardOutput whether it is the one that the guest's beans switch with {@code
 *     setVerbose}
 */
public record LogOutput(
    Set<LogTopic> topics,
    Set<Decorator> decorators,
    Consumer<String> lines,
    boolean isStandardOutput) {
  public static final Set<Decorator> DEFAULT_DECORATORS =
      Set.of(Decorator.UPTIME, Decorator.LEVEL, Decorator.TAGS);

  /** What can precede a message in brackets. They appear in this order. */
  public enum Decorator {
    TIME,
    UTCTIME,
    UPTIME,
    TIMEMILLIS,
    UPTIMEMILLIS,
    TIMENANOS,
    UPTIMENANOS,
    PID,
    LEVEL,
    TAGS
  }

  public LogOutput {
    topics = Set.copyOf(topics);
    decorators = Set.copyOf(decorators);
  }

  public LogOutput with(LogTopic topic, boolean on) {
    Set<LogTopic> changed = new HashSet<>(topics);
    if (on) changed.add(topic);
    else changed.remove(topic);
    return new LogOutput(changed, decorators, lines, isStandardOutput);
  }
}
