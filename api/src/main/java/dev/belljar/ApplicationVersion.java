package dev.belljar;

import dev.belljar.vm.host.HeldPorts;
import dev.belljar.vm.host.Tenancy;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One version of an executable jar, which listens on the ports that the host holds for the jar. */
final class ApplicationVersion implements Supervisor.Version {
  /** A program does not say when it has started. It counts as started if it lasts this long. */
  private static final Duration PROBATION = Duration.ofSeconds(1);

  /** How long a server may take to listen, and a port is held that nobody listens on. */
  private static final Duration START_TIME = Duration.ofMinutes(2);

  private static final Duration SHUTDOWN_HOOK_TIME = Duration.ofSeconds(10);

  /** When no version follows, idle connections are not waited for longer than this. */
  private static final Duration LAST_CALL = Duration.ofSeconds(1);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(10);

  private final Isolate isolate;
  private final HeldPorts ports;
  private final Tenancy tenancy;
  private final Duration drainTime;

  /** Starts the program. Ports that an older version listens on stay with that one for now. */
  ApplicationVersion(
      Engine engine, PrivateCopy code, Settings settings, HeldPorts ports, Duration drainTime) {
    this.ports = ports;
    this.drainTime = drainTime;
    tenancy = new Tenancy(ports);
    isolate = engine.start(Program.jar(code.classPath().getFirst()), settings.with(tenancy));
  }

  /**
   * Waits until this has started and gives it the new connections, or else closes it and throws.
   */
  ApplicationVersion takeOverFrom(@Nullable ApplicationVersion previous)
      throws InterruptedException {
    try {
      boolean mustListen = previous != null && previous.tenancy.isAccepting();
      if (mustListen && !await(START_TIME, tenancy::isAccepting))
        throw new IllegalStateException(
            "it did not listen within " + START_TIME.toSeconds() + " s");
      Result early = isolate.await(PROBATION).orElse(null);
      if (early != null && (mustListen || !early.succeeded()))
        throw new IsolateEndedException(early.outcome());
    } catch (RuntimeException | InterruptedException e) {
      isolate.close();
      throw e;
    }
    if (previous != null) previous.tenancy.stopAccepting();
    return this;
  }

  @Override
  public Isolate isolate() {
    return isolate;
  }

  @Override
  public boolean isFinishedBy(Result result) {
    return result.succeeded();
  }

  @Override
  public void maintain() {
    ports.closeVacant(START_TIME);
  }

  /**
   * A connection that is kept alive may never be closed by its client. Ending its input lets the
   * server answer the request that it has, and then close it.
   */
  @Override
  public boolean drain(boolean last) throws InterruptedException {
    tenancy.stopAccepting();
    if (!await(last ? LAST_CALL : drainTime, tenancy::isIdle)) tenancy.endInput();
    boolean drained = await(drainTime, tenancy::isIdle);
    isolate.terminate();
    var _ = isolate.await(SHUTDOWN_HOOK_TIME);
    return drained;
  }

  /** Returns false if the time is up before the condition holds or the isolate ends. */
  private boolean await(Duration limit, BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean() && isolate.await(POLL_INTERVAL).isEmpty())
      if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) > 0) return false;
    return true;
  }
}
