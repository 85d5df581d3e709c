package dev.belljar.internal.deploy;

import dev.belljar.vm.runtime.Isolate;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes the calls of one proxy to whichever version of a plugin is current. */
public final class Plugin<T> implements InvocationHandler, AutoCloseable {
  /**
   * A version's isolate, in which nothing of the plugin's has run yet.
   *
   * @param instantiation makes the plugin's object, and returns a handle to it
   */
  public record Launched<T>(Isolate isolate, Supplier<T> instantiation) {}

  private final Path source;
  private final Supervisor<PluginVersion<T>> supervisor;

  /** A call from within a callback stays in its version, or a hand-over would wait for itself. */
  private final ScopedValue<PluginVersion<T>> entered = ScopedValue.newInstance();

  private volatile @Nullable PluginVersion<T> current;

  /**
   * @param launcher gets the class path of a version's own code
   */
  public Plugin(
      Path source,
      Function<List<Path>, Launched<T>> launcher,
      @Nullable BiConsumer<? super T, ? super T> handOver,
      Duration drainTime,
      Supervisor.Listener listener) {
    this.source = source;
    supervisor =
        new Supervisor<>(
            source,
            code ->
                new PluginVersion<>(
                    launcher.apply(code.classPath()), handOver, next -> current = next, drainTime),
            listener);
  }

  public void supervise(boolean watch) {
    supervisor.supervise(watch);
  }

  /** Returns the number of the new version. */
  public int redeploy() throws NotDeployed {
    try {
      return supervisor.deployNow();
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  @Override
  public @Nullable Object invoke(
      Object self, Method method, @Nullable Object @Nullable [] arguments) throws Throwable {
    if (method.getDeclaringClass() == Object.class)
      return switch (method.getName()) {
        case "equals" -> arguments != null && self == arguments[0];
        case "hashCode" -> System.identityHashCode(self);
        default -> "the deployment of " + source;
      };
    if (entered.isBound()) return call(entered.get(), method, arguments);
    PluginVersion<T> version = enter();
    try {
      return ScopedValue.where(entered, version).call(() -> call(version, method, arguments));
    } finally {
      version.leave();
    }
  }

  private PluginVersion<T> enter() {
    try {
      PluginVersion<T> refused = null;
      for (var version = current; version != null && version != refused; version = current) {
        if (version.enter()) return version;
        refused = version;
      }
      throw new IllegalStateException("The deployment is closed");
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  private @Nullable Object call(
      PluginVersion<T> version, Method method, @Nullable Object @Nullable [] arguments)
      throws Throwable {
    T plugin = version.plugin();
    return Proxy.getInvocationHandler(plugin).invoke(plugin, method, arguments);
  }

  private static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("The thread was interrupted");
  }

  @Override
  public void close() {
    supervisor.stop();
    current = null;
    supervisor.close();
  }
}
