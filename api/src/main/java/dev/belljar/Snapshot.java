package dev.belljar;

import dev.belljar.Usage.Footprint;
import dev.belljar.internal.engine.EndedException;
import dev.belljar.internal.engine.Footprints;
import dev.belljar.internal.engine.Origin;
import dev.belljar.internal.engine.Setup;
import dev.belljar.internal.files.Inputs;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A frozen isolate, of which any number of copies can be made. They share its classes, and the
 * machine code made from those, but no state.
 *
 * <p>A copy has the snapshot's class path, followed by any other entries that its settings name.
 * Limits, grants, streams, logs and reports are each copy's own. None can have an agent.
 */
public final class Snapshot implements IsolateFactory {
  private final Origin origin;
  private final Inputs inputs;
  private final Footprint footprint;

  private Snapshot(Origin.Derived derived) {
    origin = derived.origin();
    inputs = derived.inputs();
    footprint =
        new Footprint(Footprints.inHostHeap(derived.classMetadata(), 0), derived.frozenBytes());
  }

  static Snapshot preload(Origin origin, Settings settings, List<String> classNames) {
    return derive(origin, settings, setup -> origin.preload(setup, classNames));
  }

  static Snapshot prepare(Origin origin, Settings settings, Consumer<Isolate> preparation) {
    return derive(
        origin,
        settings,
        setup ->
            origin.prepare(setup, guest -> preparation.accept(Isolate.forCalls(guest, settings))));
  }

  private static Snapshot derive(
      Origin origin, Settings settings, Function<Setup, Origin.Derived> way) {
    try {
      return new Snapshot(way.apply(settings.boundTo(origin).setupForProgram(origin)));
    } catch (EndedException ended) {
      throw new IsolateEndedException(ended.ending());
    }
  }

  @Override
  public Isolate start(Program program, Settings settings) {
    return Isolate.start(origin, program, settings);
  }

  @Override
  public Isolate open(Settings settings) {
    return Isolate.open(origin, settings);
  }

  @Override
  public Snapshot preload(Settings settings, String... classNames) {
    return preload(origin, settings, List.of(classNames));
  }

  @Override
  public Snapshot snapshot(Settings settings, Consumer<Isolate> preparation) {
    return prepare(origin, settings, preparation);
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
