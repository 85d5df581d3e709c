package dev.belljar.grading.guest;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** The methods of {@link Runner}. */
public final class TestRun {
  private static final AtomicReference<@Nullable Relay> CURRENT = new AtomicReference<>();

  private static final AtomicReference<@Nullable ClassPath> PATH = new AtomicReference<>();

  /** Empty if each launcher must search the class path for its parts. */
  private static final List<TestEngine> ENGINES = new ArrayList<>();

  private TestRun() {}

  public static void rehearse(boolean mocks, boolean hasPlugins)
      throws IOException, InterruptedException, ReflectiveOperationException {
    if (!hasPlugins)
      ServiceLoader.load(TestEngine.class, ClassLoader.getSystemClassLoader())
          .forEach(ENGINES::add);

    for (Class<?> sample : Rehearsal.samples(mocks)) {
      List<String> ids = new ArrayList<>();
      for (Node node : discover(List.of(sample.getName()))) ids.add(node.id());
      Thread thread = start(ids);
      while (!next().getLast().node().id().isEmpty()) {
        // The results do not matter: a library that is absent only fails its sample.
      }
      thread.join();
    }
    CURRENT.set(null);
    TestFiles.rehearse();
    ClassPath path = new ClassPath();
    PATH.set(path);
    path.putAside();
  }

  public static void mount(Material tests, List<String> folders)
      throws IOException, ReflectiveOperationException {
    TestFiles.mount(Objects.requireNonNull(PATH.get()), tests, folders);
  }

  public static List<Node> discover(List<String> classNames) throws ClassNotFoundException {
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    List<DiscoverySelector> selectors = new ArrayList<>();
    for (String name : classNames) {
      Class<?> type = Class.forName(name, /* initialize= */ false, loader);
      int modifiers = type.getModifiers();
      // JUnit finds inner classes through their outer ones.
      if (!Modifier.isAbstract(modifiers)
          && (type.getEnclosingClass() == null
              || (type.isMemberClass() && Modifier.isStatic(modifiers))))
        selectors.add(DiscoverySelectors.selectClass(type));
    }
    return Nodes.in(launcherFor("").discover(request(selectors)));
  }

  public static void select(List<String> ids) {
    var _ = start(ids);
  }

  private static Thread start(List<String> ids) {
    Relay events = new Relay();
    CURRENT.set(events);
    Thread thread = new Thread(() -> events.relay(() -> execute(ids, events)), "main");
    thread.setDaemon(false);
    thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
    thread.start();
    return thread;
  }

  private static void execute(List<String> ids, Relay events) {
    List<DiscoverySelector> selectors = new ArrayList<>();
    for (String id : ids) selectors.add(DiscoverySelectors.selectUniqueId(id));
    launcherFor(ids.isEmpty() ? "" : ids.getFirst()).execute(request(selectors), events);
  }

  /** All ids of one run have the same engine. The empty id stands for all engines. */
  private static Launcher launcherFor(String id) {
    if (ENGINES.isEmpty()) return LauncherFactory.create();
    var parts =
        LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false);
    for (TestEngine engine : ENGINES)
      if (id.isEmpty() || id.startsWith("[engine:" + engine.getId() + "]"))
        parts.addTestEngines(engine);
    return LauncherFactory.create(parts.build());
  }

  private static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
    return LauncherDiscoveryRequestBuilder.request()
        .selectors(selectors)
        .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
        .configurationParameter("junit.vintage.execution.parallel.enabled", "false")
        .configurationParameter("junit.vintage.discovery.issue.reporting.enabled", "false")
        .build();
  }

  public static List<Event> next() {
    return Objects.requireNonNull(CURRENT.get()).next();
  }

  public static Map<Long, boolean[]> probes() {
    return Map.copyOf(Probes.ALL);
  }
}
