package dev.belljar;

import dev.belljar.internal.files.Inputs;
import java.util.List;
import java.util.function.Consumer;

/**
 * A frozen isolate, of which any number of copies can be made. They share its classes, and the
 * machine code made from those, but no state.
 *
 * <p>The copies have its class path, so their settings must name the same one or none. Limits,
 * grants and streams are each copy's own.
 */
public final class Snapshot implements IsolateFactory {
  private final Origin origin;
  private final Inputs inputs;
  private final Footprint footprint;

  Snapshot(Origin origin, Inputs inputs, Footprint footprint) {
    this.inputs = inputs;
    this.footprint = footprint;
    this.origin = origin;
  }

  @Override
  public Isolate start(Program program, Settings settings) {
    return origin.start(program, settings);
  }

  @Override
  public Isolate open(Settings settings) {
    return origin.open(settings);
  }

  @Override
  public Snapshot preload(Settings settings, String... classNames) {
    return origin.preload(settings, List.of(classNames));
  }

  @Override
  public Snapshot snapshot(Settings settings, Consumer<Isolate> preparation) {
    return origin.prepare(settings, preparation);
  }

  /** {@return whether the jars and class files that its classes came from are as they were} */
  public boolean isCurrent() {
    return inputs.areCurrent();
  }

  /** {@return the most that it takes while it is open, without its copies} */
  public Footprint footprint() {
    return footprint;
  }

  /** Releases the snapshot. Isolates and snapshots that were made from it go on working. */
  @Override
  public void close() {
    origin.close();
  }
}
