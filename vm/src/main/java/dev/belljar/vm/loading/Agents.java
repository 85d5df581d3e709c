package dev.belljar.vm.loading;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.HostRoots;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.NamedModule;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The Java agents of one isolate, whose transformers see each class file before it is defined. */
public final class Agents {
  private static final String TRANSFORM =
      "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B";

  /** Each costs the host memory that no limit counts. */
  private static final int MAX_AGENTS = 256;

  private static final class Agent {
    final HostRoots.Root instrumentation;
    volatile boolean hasTransformers;

    /** As in HotSpot, an agent does not see the classes that its own transformers load. */
    final Set<GuestThread> transforming = ConcurrentHashMap.newKeySet();

    Agent(HostRoots.Root instrumentation) {
      this.instrumentation = instrumentation;
    }
  }

  private final List<Agent> agents = new CopyOnWriteArrayList<>();

  private Agents() {}

  public static Agents of(GuestThread thread) {
    return thread.isolate().attachment(Agents.class, Agents::new);
  }

  /** Adds an agent, given its {@code InstrumentationImpl}. */
  public void add(GuestThread thread, Handle instrumentation) {
    if (agents.size() >= MAX_AGENTS)
      throw thread.raise(Exceptions.OUT_OF_MEMORY, "more than " + MAX_AGENTS + " agents");
    agents.add(new Agent(thread.isolate().strongRoots().add(instrumentation.nonNull())));
  }

  public void setHasTransformers(Handle instrumentation, boolean has) {
    for (Agent agent : agents)
      if (agent.instrumentation.get() == instrumentation.ref()) agent.hasTransformers = has;
  }

  /** Passes a class file through each agent in turn. The result is parsed and verified like any. */
  byte[] transform(
      GuestThread thread, Handle loader, @Nullable String name, byte[] original, Handle domain) {
    byte[] bytes = original;
    for (Agent agent : agents) {
      if (!agent.hasTransformers || !agent.transforming.add(thread)) continue;
      try (var _ = thread.scope()) {
        Handle module = namedModule(thread, loader, name);
        Handle given = thread.handle(Allocation.bytes(thread, bytes));
        Handle changed =
            thread
                .handle(agent.instrumentation.get())
                .callObject(
                    "transform", TRANSFORM, module, loader, name, null, domain, given, false);
        if (changed.isNull()) continue;
        thread.isolate().collector().metaspace().checkCopy(thread, changed.length());
        bytes = changed.bytes();
        // The new code may call the agent's, which is in an unnamed module.
        if (!module.isNull())
          Calls.jdkStatic(
              thread,
              "jdk/internal/module/Modules",
              "transformedByAgent",
              "(Ljava/lang/Module;)V",
              module);
      } finally {
        agent.transforming.remove(thread);
      }
    }
    return bytes;
  }

  private static Handle namedModule(GuestThread thread, Handle loader, @Nullable String className) {
    Isolate isolate = thread.isolate();
    NamedModule module =
        className == null
            ? null
            : isolate.modules().holding(isolate.loaders().of(loader), VmClass.packageOf(className));
    return thread.handle(module == null ? 0 : module.object());
  }
}
