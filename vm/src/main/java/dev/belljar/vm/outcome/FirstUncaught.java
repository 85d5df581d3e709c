package dev.belljar.vm.outcome;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The first error that ended one of an isolate's threads, other than a daemon or the main one. */
public final class FirstUncaught {
  private final AtomicReference<@Nullable Thrown> error = new AtomicReference<>();

  public @Nullable Thrown get() {
    return error.get();
  }

  public void offer(Thrown thrown) {
    error.compareAndSet(null, thrown);
  }
}
