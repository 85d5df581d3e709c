package dev.belljar;

import dev.belljar.internal.deploy.NotDeployed;
import dev.belljar.internal.deploy.Plugin;
import dev.belljar.internal.deploy.Supervisor;
import dev.belljar.vm.outcome.Ending;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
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
  private final Events events;
  private final Plugin<T> plugin;
  private final T proxy;

  private Deployment(Builder<T> builder) {
    Class<T> type = builder.type;
    events = new Events(builder.source, builder.listener);
    plugin =
        new Plugin<>(
            builder.source,
            launcher(builder.engine, builder.settings, type, builder.className),
            builder.handOver,
            builder.drainTime,
            events);
    proxy = type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, plugin));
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
      return plugin.redeploy();
    } catch (NotDeployed failure) {
      throw events.exceptionFor(failure);
    }
  }

  /** Stops watching, lets running calls finish within the drain time, and closes every version. */
  @Override
  public void close() {
    plugin.close();
  }

  private static <T> Function<List<Path>, Plugin.Launched<T>> launcher(
      Engine engine, Settings settings, Class<T> type, @Nullable String className) {
    return code -> {
      List<Path> classPath = new ArrayList<>(code);
      classPath.addAll(settings.classPath());
      Isolate isolate = engine.open(settings.toBuilder().classPath(classPath).build());
      return new Plugin.Launched<>(isolate.inVm(), () -> pluginIn(isolate, type, className));
    };
  }

  private static <T> T pluginIn(Isolate isolate, Class<T> type, @Nullable String className) {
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

  /** Tells a listener what happens to the versions of one source. */
  static final class Events implements Supervisor.Listener {
    private final Path source;
    private final Consumer<DeploymentEvent> listener;

    /** The listener and the caller of {@code redeploy} get the same exception. */
    private final Map<NotDeployed, DeploymentException> exceptions =
        Collections.synchronizedMap(new WeakHashMap<>());

    Events(Path source, Consumer<DeploymentEvent> listener) {
      this.source = source;
      this.listener = listener;
    }

    @Override
    public void deployed(int version) {
      report(new DeploymentEvent.Deployed(source, version));
    }

    @Override
    public void failed(NotDeployed failure, Optional<Duration> retry) {
      report(new DeploymentEvent.Failed(source, exceptionFor(failure), retry));
    }

    @Override
    public void retired(int version, boolean drained) {
      report(new DeploymentEvent.Retired(source, version, drained));
    }

    @Override
    public void ended(int version, Ending ending, Optional<Duration> restart) {
      report(new DeploymentEvent.Ended(source, version, Isolate.outcomeOf(ending), restart));
    }

    DeploymentException exceptionFor(NotDeployed failure) {
      return exceptions.computeIfAbsent(failure, DeploymentException::of);
    }

    /** A listener's fault must not leave a switch half done. */
    private void report(DeploymentEvent event) {
      try {
        listener.accept(event);
      } catch (RuntimeException e) {
        Thread current = Thread.currentThread();
        current.getUncaughtExceptionHandler().uncaughtException(current, e);
      }
    }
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
      deployment.plugin.supervise(watch);
      return deployment;
    }
  }
}
