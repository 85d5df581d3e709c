package dev.belljar.vm.loading;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.registry.HostRoots;
import dev.belljar.vm.registry.NamedModule;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Mirrors;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The Java agents of one isolate, whose transformers see each class file before it is defined or
 * redefined.
 */
public final class Agents {
  private static final String TRANSFORM =
      "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B";

  /** Each costs the host memory that no limit counts. */
  private static final int MAX_AGENTS = 256;

  /** What the VM knows of one {@code Instrumentation}. */
  public static final class Agent {
    private final HostRoots.Root instrumentation;
    public final boolean canRetransform;
    public volatile boolean hasTransformers;
    public volatile boolean hasRetransformers;

    /** As in HotSpot, an agent does not see the classes that its own transformers load. */
    private final Set<GuestThread> transforming = ConcurrentHashMap.newKeySet();

    private Agent(HostRoots.Root instrumentation, boolean canRetransform) {
      this.instrumentation = instrumentation;
      this.canRetransform = canRetransform;
    }
  }

  /** What a transformer is told of a class file. The class is null unless it is being redefined. */
  record Subject(Handle loader, @Nullable String name, @Nullable VmClass type, Handle domain) {}

  private final List<Agent> agents = new CopyOnWriteArrayList<>();

  /** Only for classes that a retransformer has changed. */
  private final Map<VmClass, byte[]> untransformed =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Agents() {}

  public static Agents of(GuestThread thread) {
    return thread.isolate().attachment(Agents.class, Agents::new);
  }

  /** Adds an agent, given its {@code InstrumentationImpl}. */
  public void add(GuestThread thread, Handle instrumentation, boolean canRetransform) {
    if (agents.size() >= MAX_AGENTS)
      throw thread.raise(Exceptions.OUT_OF_MEMORY, "more than " + MAX_AGENTS + " agents");
    agents.add(
        new Agent(
            thread.isolate().registry().strongRoots().add(instrumentation.nonNull()),
            canRetransform));
  }

  public Agent get(GuestThread thread, Handle instrumentation) {
    for (Agent agent : agents)
      if (agent.instrumentation.get() == instrumentation.ref()) return agent;
    throw thread.raise(Exceptions.INTERNAL_ERROR, "no agent has this Instrumentation");
  }

  /** The current file of a class, as it was before the transformers that can retransform saw it. */
  public byte[] untransformed(GuestThread thread, VmClass type) {
    return untransformed.getOrDefault(type, thread.overlays.current(type).file().bytes());
  }

  public void setUntransformed(GuestThread thread, VmClass type, byte[] bytes) {
    if (!Arrays.equals(bytes, thread.overlays.current(type).file().bytes()))
      untransformed.put(type, bytes);
    else if (!agents.isEmpty()) untransformed.remove(type);
  }

  /**
   * For a class that exists.
   *
   * @param isNew whether the transformers are to take it for one that is being loaded
   */
  public byte[] transform(
      GuestThread thread, VmClass type, boolean isNew, byte[] bytes, boolean retransformers) {
    try (var _ = thread.scope()) {
      Handle mirror = thread.handle(Mirrors.of(thread, type));
      Subject subject =
          new Subject(
              mirror.getObject("classLoader"),
              type.name(),
              isNew ? null : type,
              mirror.getObject("protectionDomain"));
      return transform(thread, subject, bytes, retransformers);
    }
  }

  /**
   * Passes a class file through each agent in turn. The result is parsed and verified like any.
   *
   * @param retransformers whether it is the turn of the transformers that can retransform, or of
   *     the others
   */
  byte[] transform(GuestThread thread, Subject subject, byte[] original, boolean retransformers) {
    byte[] bytes = original;
    for (Agent agent : agents) {
      if (!(retransformers ? agent.hasRetransformers : agent.hasTransformers)
          || !agent.transforming.add(thread)) continue;
      try (var _ = thread.scope()) {
        Handle module = namedModule(thread, subject.loader(), subject.name());
        Handle given = thread.handle(Allocation.bytes(thread, bytes));
        Handle changed =
            thread
                .handle(agent.instrumentation.get())
                .callObject(
                    "transform",
                    TRANSFORM,
                    module,
                    subject.loader(),
                    subject.name(),
                    subject.type(),
                    subject.domain(),
                    given,
                    retransformers);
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
