package dev.belljar.vm.snapshot;

import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.launch.Boot;
import dev.belljar.vm.launch.Launcher;
import dev.belljar.vm.launch.MainThread;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.runtime.Ending;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateOptions;
import java.util.function.Consumer;

/** A frozen isolate, from which any number of others start. Immutable and thread-safe. */
public final class Snapshot implements AutoCloseable {
  private final Engine engine;
  private final Consumer<GuestThread> preparation;

  private Snapshot(Engine engine, Consumer<GuestThread> preparation) {
    this.engine = engine;
    this.preparation = preparation;
  }

  /** Boots the JDK. From then on, every isolate of the engine must descend from the result. */
  public static Snapshot boot(Engine engine) {
    return new Snapshot(engine, _ -> {});
  }

  /**
   * Whether an isolate that is restored with these options behaves like one that boots with them.
   */
  public boolean supports(IsolateOptions options) {
    return true;
  }

  /** Returns at once. The action runs on the new isolate's main thread, and ends the isolate. */
  public Isolate restore(IsolateOptions options, HostAccess access, Consumer<GuestThread> main) {
    Isolate isolate =
        new Isolate(engine, options, Launcher.withCodeReadable(access, options, null));

    Launcher.startMainThread(
        isolate,
        thread -> {
          if (!Boot.run(thread)) isolate.end(new Ending.Exited(1));
          preparation.accept(thread);
          main.accept(thread);
        });
    return isolate;
  }

  /** Returns at once. The caller awaits the isolate's end, and closes it. */
  public Isolate start(IsolateOptions options, HostAccess access, Program program) {
    return restore(
        options,
        Launcher.withCodeReadable(access, options, program),
        thread -> MainThread.run(thread, program));
  }

  /** Restores an isolate, lets the preparation run on its main thread, and freezes the result. */
  public Snapshot derive(
      IsolateOptions options, HostAccess access, Consumer<GuestThread> preparation) {
    return new Snapshot(engine, this.preparation.andThen(preparation));
  }

  /** Isolates and snapshots that were made from this one go on working. */
  @Override
  public void close() {}
}
