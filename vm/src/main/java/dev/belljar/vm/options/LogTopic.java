package dev.belljar.vm.options;

import java.util.List;

/** What the VM can log, named by HotSpot's sets of tags and its levels. */
public enum LogTopic {
  GC("gc"),
  GC_START("gc", "start"),
  GC_HEAP("gc", "heap"),
  GC_INIT("gc", "init"),
  GC_TASK("gc", "task"),
  GC_MARKING("gc", "marking"),
  GC_AGE(Level.DEBUG, "gc", "age"),
  GC_AGE_TABLE(Level.TRACE, "gc", "age"),
  CLASS_LOAD("class", "load"),
  CLASS_INIT("class", "init"),
  CLASS_UNLOAD("class", "unload");

  /** From the least detailed to the most. */
  public enum Level {
    INFO,
    DEBUG,
    TRACE
  }

  private final Level level;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> tags;

  LogTopic(String... tags) {
    this(Level.INFO, tags);
  }

  LogTopic(Level level, String... tags) {
    this.level = level;
    this.tags = List.of(tags);
  }

  public Level level() {
    return level;
  }

  public List<String> tags() {
    return tags;
  }
}
