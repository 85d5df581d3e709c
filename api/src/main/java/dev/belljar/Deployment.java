package dev.belljar;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A plugin that can be replaced while it is in use. The host keeps one {@linkplain #proxy proxy}.
 * When the jar or folder changes, the new version starts in an isolate of its own, new calls go
 * there, and the old isolate is closed once its calls have returned. A version that fails to start
 * replaces nothing, and one whose isolate ends is started again.
 *
 * @param <T> the interface that host and plugin share
 */
public final class Deployment<T> implements AutoCloseable {
  private final Engine engine;
  private final Class<T> type;
  private final Path source;
  private final @Nullable String className;
  private final Settings settings;
  private final Duration drainTime;
  private final @Nullable BiConsumer<? super T, ? super T> handOver;
  private final Supervisor<PluginVersion<T>> supervisor;
  private final T proxy;

  /** A call from within a callback stays in its version, or a hand-over would wait for itself. */
  private final ScopedValue<PluginVersion<T>> entered = ScopedValue.newInstance();

  private volatile @Nullable PluginVersion<T> current;

  private Deployment(Builder<T> builder) {
    engine = builder.engine;
    type = builder.type;
    source = builder.source;
    className = builder.className;
    settings = builder.settings;
    drainTime = builder.drainTime;
    handOver = builder.handOver;
    supervisor = new Supervisor<>(source, this::startVersion, builder.listener);
    proxy =
        type.cast(
            Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this::invoke));
  }

  /**
   * Begins to describe a deployment.
   *
   * @param type the plugin's interface, under the rules of {@link Isolate}
   * @param source a jar or a folder of classes
   */
  public static <T> Builder<T> of(Engine engine, Class<T> type, Path source) {
    return new Builder<>(engine, type, source);
  }

  /**
   * Returns the object whose calls reach the current version. They throw what those of an {@link
   * Isolate} do, and {@link IllegalStateException} once this is closed. Handles that they return
   * belong to one version, and end with it.
   */
  public T proxy() {
    return proxy;
  }

  /**
   * Deploys the source as it is now, changed or not, and returns when calls go to the new version.
   *
   * @return the number of that version
   * @throws DeploymentException if it did not start, and the old one goes on
   * @throws CancellationException if the thread is interrupted
   */
  public int redeploy() {
    try {
      return supervisor.deployNow();
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /** Stops watching, lets running calls finish within the drain time, and closes every version. */
  @Override
  public void close() {
    supervisor.stop();
    current = null;
    supervisor.close();
  }

  private PluginVersion<T> startVersion(PrivateCopy code, @Nullable PluginVersion<T> previous)
      throws InterruptedException {
    List<Path> classPath = new ArrayList<>(code.classPath());
    classPath.addAll(settings.classPath());
    Isolate isolate = engine.open(settings.toBuilder().classPath(classPath).build());
    boolean switched = false;
    try {
      PluginVersion<T> next = new PluginVersion<>(isolate, pluginIn(isolate), drainTime);
      if (previous != null && handOver != null) {
        previous.hold();
        handOver.accept(previous.plugin(), next.plugin());
      }
      current = next;
      switched = true;
      return next;
    } finally {
      if (previous != null) previous.release(switched);
      if (!switched) isolate.close();
    }
  }

  private T pluginIn(Isolate isolate) {
    if (className != null) return isolate.instantiate(type, className);
    List<T> providers = isolate.services(type);
    if (providers.size() != 1)
      throw new IllegalArgumentException(
          "expected one provider in META-INF/services/"
              + type.getName()
              + ", but found "
              + providers.size());
    return providers.getFirst();
  }

  private @Nullable Object invoke(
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

  /**
   * Names what differs from the defaults.
   *
   * @param <T> the interface that host and plugin share
   */
  public static final class Builder<T> {
    private final Engine engine;
    private final Class<T> type;
    private final Path source;
    private @Nullable String className;
    private Settings settings = Settings.defaults();
    private Duration drainTime = Duration.ofSeconds(30);
    private @Nullable BiConsumer<? super T, ? super T> handOver;
    private Consumer<DeploymentEvent> listener = _ -> {};
    private boolean watch = true;

    private Builder(Engine engine, Class<T> type, Path source) {
      this.engine = Objects.requireNonNull(engine);
      this.type = Objects.requireNonNull(type);
      this.source = source.toAbsolutePath();
    }

    /** Names the plugin's class. The default is the one service provider of the interface. */
    public Builder<T> className(String name) {
      className = Objects.requireNonNull(name);
      return this;
    }

    /** Sets what each version starts with. The source comes before their class path. */
    public Builder<T> settings(Settings settings) {
      this.settings = Objects.requireNonNull(settings);
      return this;
    }

    /** Sets how long a replaced version's calls may go on. The default is 30 seconds. */
    public Builder<T> drainTime(Duration time) {
      if (time.isNegative()) throw new IllegalArgumentException("Negative drain time: " + time);
      drainTime = time;
      return this;
    }

    /**
     * Sets how state passes from the old version to the new, such as {@code (old, next) ->
     * next.restore(old.save())}. It runs when the old version's calls have returned or the drain
     * time is up, while new calls wait. If it throws, the old version stays.
     */
    public Builder<T> handOver(BiConsumer<? super T, ? super T> action) {
      handOver = Objects.requireNonNull(action);
      return this;
    }

    /** Adds a listener. It may be called on any thread, and on several at once. */
    public Builder<T> listener(Consumer<? super DeploymentEvent> another) {
      listener = listener.andThen(another);
      return this;
    }

    /** With false, only {@link Deployment#redeploy} brings in a new version. */
    public Builder<T> watch(boolean enabled) {
      watch = enabled;
      return this;
    }

    /**
     * Deploys the first version. The caller closes the deployment, before the engine.
     *
     * @throws DeploymentException if it did not start
     */
    public Deployment<T> start() {
      Deployment<T> deployment = new Deployment<>(this);
      try {
        deployment.redeploy();
      } catch (RuntimeException e) {
        deployment.close();
        throw e;
      }
      deployment.supervisor.supervise(watch);
      return deployment;
    }
  }
}
