package dev.belljar.internal.engine;

/** What an isolate writes to the streams that its settings leave unset. */
public record Captures(Capture stdout, Capture stderr) {
  public Captures() {
    this(new Capture(), new Capture());
  }
}
