package dev.belljar.vm.options;

import java.util.List;

/** What the VM can log, named by HotSpot's sets of tags. Every message has the level info. */
public enum LogTopic {
  GC("gc"),
  GC_START("gc", "start"),
  GC_HEAP("gc", "heap"),
  CLASS_LOAD("class", "load"),
  CLASS_INIT("class", "init"),
  CLASS_UNLOAD("class", "unload");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> tags;

  LogTopic(String... tags) {
    this.tags = List.of(tags);
  }

  public List<String> tags() {
    return tags;
  }
}
