package dev.belljar.internal.deploy;

import dev.belljar.internal.engine.EndedException;
import dev.belljar.vm.host.net.HeldPorts;
import dev.belljar.vm.host.net.Tenancy;
import dev.belljar.vm.jdk.misc.Signals;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.Isolate;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One version of an executable jar, which listens on the ports that the host holds for the jar. */
final class ApplicationVersion implements Version<ApplicationVersion> {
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

  /** Ports that an older version listens on stay with that one for now. */
  ApplicationVersion(Function<Tenancy, Isolate> launcher, HeldPorts ports, Duration drainTime) {
    this.ports = ports;
    this.drainTime = drainTime;
    tenancy = new Tenancy(ports);
    isolate = launcher.apply(tenancy);
  }

  @Override
  public void prepare(@Nullable ApplicationVersion previous) throws InterruptedException {
    boolean mustListen = previous != null && previous.tenancy.isAccepting();
    if (mustListen && !await(START_TIME, tenancy::isAccepting))
      throw new IllegalStateException("it did not listen within " + START_TIME.toSeconds() + " s");
    Ending early = isolate.awaitEnd(PROBATION);
    if (early != null && (mustListen || !isFinishedBy(early))) throw new EndedException(early);
  }

  @Override
  public void conclude(@Nullable ApplicationVersion previous, boolean replaces) {
    if (previous != null && replaces) previous.tenancy.stopAccepting();
  }

  @Override
  public Isolate isolate() {
    return isolate;
  }

  @Override
  public boolean isFinishedBy(Ending ending) {
    return ending.equals(new Ending.Exited(0));
  }

  @Override
  public void maintain() {
    ports.closeVacant(START_TIME);
  }

  boolean isAccepting() {
    return tenancy.isAccepting();
  }

  @Override
  public boolean drain(boolean last) throws InterruptedException {
    return stop(last ? LAST_CALL : drainTime);
  }

  /**
   * A connection that is kept alive may never be closed by its client. Ending its input, after the
   * last call, lets the server answer the request that it has, and then close it.
   */
  boolean stop(Duration lastCall) throws InterruptedException {
    tenancy.stopAccepting();
    if (!await(lastCall, tenancy::isIdle)) tenancy.endInput();
    boolean drained = await(drainTime, tenancy::isIdle);
    if (!isolate.hasEnded()) Signals.deliver(isolate, "TERM");
    var _ = isolate.awaitEnd(SHUTDOWN_HOOK_TIME);
    return drained;
  }

  /** Returns false if the time is up before the condition holds or the isolate ends. */
  private boolean await(Duration limit, BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean() && isolate.awaitEnd(POLL_INTERVAL) == null)
      if (Duration.ofNanos(System.nanoTime() - start).compareTo(limit) > 0) return false;
    return true;
  }
}
