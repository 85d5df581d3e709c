package dev.belljar;

import dev.belljar.internal.deploy.Restarts;
import dev.belljar.vm.host.net.Tenancy;
import dev.belljar.vm.outcome.Ending;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** What became of a request to {@linkplain Isolate#redefine change the classes} of an isolate. */
public sealed interface Swap {
  /**
   * Every call from now on runs the new code. A class is in neither list if it is unchanged, or if
   * the guest has yet to load it and will find it on its class path.
   *
   * @param redefined the binary names of the classes that changed
   * @param added those of the classes that the guest did not have
   * @param unfinished a sentence for each edit that only a restart would bring into effect. It
   *     names the class and the member.
   */
  record Applied(List<String> redefined, List<String> added, List<String> unfinished)
      implements Swap {
    /** A swap that has taken full effect. */
    public Applied(List<String> redefined, List<String> added) {
      this(redefined, added, List.of());
    }
  }

  /**
   * No class has changed.
   *
   * @param reason names the class, if one is to blame
   */
  record Refused(String reason) implements Swap {}

  /** Hears what becomes of changes to a {@linkplain Settings.Builder#watch watched} class path. */
  interface Listener {
    /** Classes have changed, and were swapped in or refused in that time. */
    void swapped(Swap swap, Duration time);

    /** A jar or class file has stayed unreadable for a while. The text names it, and the cause. */
    default void incomplete(String problem) {}

    /** A {@link Restarter} stops the program, to start it again. */
    default void restarting(String reason) {}

    /** The restarted program asks for connections, so long after the restart began. */
    default void listening(Duration time) {}

    /** The restarted program has failed. The next change starts it again. */
    default void failed(Outcome outcome) {}
  }

  /**
   * A program that {@linkplain Engine#startRestarting restarts} as its code changes. It is over
   * when its first isolate ends by itself, or a later one exits with status 0.
   */
  final class Restarter implements AutoCloseable {
    private final AtomicReference<Isolate> current = new AtomicReference<>();
    private final Restarts restarts;

    Restarter(Engine engine, Program program, Settings settings) {
      Listener listener = settings.watch();
      if (listener == null)
        throw new IllegalArgumentException("The settings need a listener to watch");
      restarts = new Restarts(new Versions(engine, program, settings, listener, current));
      restarts.start();
    }

    /** {@return the newest isolate, which a restart will close} */
    public Isolate isolate() {
      return Objects.requireNonNull(current.get());
    }

    /** As {@link Isolate#signal}. No restart follows. */
    public void signal(String name) {
      restarts.stopRestarting();
      isolate().signal(name);
    }

    /** Waits until the program is over, and returns the result of its last isolate. */
    public Result await() throws InterruptedException {
      try {
        restarts.finished().get();
      } catch (ExecutionException e) {
        throw new IllegalStateException("cannot restart: " + e.getCause(), e.getCause());
      }
      return isolate().await();
    }

    /** Kills the program, and gives up its sockets. */
    @Override
    public void close() {
      restarts.stopRestarting();
      isolate().close();
    }

    private record Versions(
        Engine engine,
        Program program,
        Settings settings,
        Listener listener,
        AtomicReference<Isolate> current)
        implements Restarts.Subject {
      @Override
      public dev.belljar.vm.runtime.Isolate launch(Tenancy tenancy, Consumer<String> restart) {
        Isolate next =
            engine.start(
                program, settings.forRestarts(tenancy, new Isolate.SwapRelay(listener, restart)));
        current.set(next);
        return next.inVm();
      }

      @Override
      public void restarting(String reason) {
        listener.restarting(reason);
      }

      @Override
      public void listening(Duration time) {
        listener.listening(time);
      }

      @Override
      public void failed(Ending ending) {
        listener.failed(Isolate.outcomeOf(ending));
      }
    }
  }
}
