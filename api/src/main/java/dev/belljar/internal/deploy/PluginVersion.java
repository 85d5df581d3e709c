package dev.belljar.internal.deploy;

import dev.belljar.vm.runtime.Isolate;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One version of a plugin, behind a gate that counts the calls that are in it. */
final class PluginVersion<T> implements Version<PluginVersion<T>> {
  private enum Gate {
    OPEN,
    HELD,
    SHUT
  }

  private final Plugin.Launched<T> launched;
  private final @Nullable BiConsumer<? super T, ? super T> handOver;
  private final Consumer<PluginVersion<T>> switchOver;
  private final Duration drainTime;
  private volatile @Nullable T plugin;
  private Gate gate = Gate.OPEN;
  private int calls;

  PluginVersion(
      Plugin.Launched<T> launched,
      @Nullable BiConsumer<? super T, ? super T> handOver,
      Consumer<PluginVersion<T>> switchOver,
      Duration drainTime) {
    this.launched = launched;
    this.handOver = handOver;
    this.switchOver = switchOver;
    this.drainTime = drainTime;
  }

  @Override
  public Isolate isolate() {
    return launched.isolate();
  }

  @Override
  public void prepare(@Nullable PluginVersion<T> previous) throws InterruptedException {
    plugin = launched.instantiation().get();
    if (previous == null || handOver == null) return;
    previous.hold();
    handOver.accept(previous.plugin(), plugin());
  }

  @Override
  public void conclude(@Nullable PluginVersion<T> previous, boolean replaces) {
    if (replaces) switchOver.accept(this);
    if (previous != null) previous.release(replaces);
  }

  T plugin() {
    return Objects.requireNonNull(plugin);
  }

  /** Waits while calls are held. Returns false if this version takes no more. */
  synchronized boolean enter() throws InterruptedException {
    while (gate == Gate.HELD) wait();
    if (gate == Gate.SHUT) return false;
    calls++;
    return true;
  }

  synchronized void leave() {
    if (--calls == 0 && gate != Gate.OPEN) notifyAll();
  }

  /** Makes new calls wait, and waits for the running ones until the drain time is up. */
  private synchronized void hold() throws InterruptedException {
    gate = Gate.HELD;
    awaitIdle();
  }

  /** Ends a hold. The calls that waited either come in, or look for the next version. */
  private synchronized void release(boolean replaced) {
    gate = replaced ? Gate.SHUT : Gate.OPEN;
    notifyAll();
  }

  @Override
  public synchronized boolean drain(boolean last) throws InterruptedException {
    release(true);
    awaitIdle();
    return calls == 0;
  }

  private void awaitIdle() throws InterruptedException {
    long start = System.nanoTime();
    long allowed = TimeUnit.NANOSECONDS.convert(drainTime);
    for (long left = allowed; calls > 0 && left > 0; left = allowed - (System.nanoTime() - start))
      TimeUnit.NANOSECONDS.timedWait(this, left);
  }
}
