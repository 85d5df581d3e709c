package dev.belljar.vm.snapshot;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.guest.JdkStatics;
import dev.belljar.vm.launch.Boot;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Launcher;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.FuelOptions;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import dev.belljar.vm.stack.Frames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Boots and warms the JDK, and notes which properties that depends on. It interprets, in an engine
 * of its own, so no read escapes it and no profile of the warm-up reaches a real program.
 */
final class BootRecorder {
  private static final String PROPERTIES = "java/util/Properties";
  private static final Set<String> LOOKUPS =
      Set.of("getProperty", "get", "getOrDefault", "containsKey", "remove");
  private static final long MAX_HEAP = 64 << 20;

  private final Set<String> asked = ConcurrentHashMap.newKeySet();
  private final Map<String, @Nullable String> used = new HashMap<>();

  /** The properties that the warm-up asked for and the boot did not. */
  final Set<String> askedLate = new HashSet<>();

  /**
   * The bytes of a {@link BootImage}. One for metered engines boots deterministically, so that its
   * hashes and its salt for {@code Set.of} are the same whenever it is made.
   */
  byte[] record(boolean metered) {
    IsolateOptions options =
        IsolateOptions.builder()
            .heap(HeapOptions.builder().maxHeap(MAX_HEAP).build())
            .fuel(metered ? new FuelOptions(Long.MAX_VALUE, true, 0) : null)
            .build();
    EngineOptions plain = new EngineOptions(ExecutionMode.INTERPRET, false, true);
    try (Engine engine = Engines.create(metered ? plain.withMetering() : plain, this::watch);
        WarmUp warmUp = new WarmUp()) {
      Frozen frozen =
          Freezer.run(
              main -> {
                Isolate isolate = new Isolate(engine, options, warmUp.access(), null);
                Launcher.startMainThread(isolate, main);
                return isolate;
              },
              new int[0],
              thread -> {
                if (!Boot.run(thread))
                  throw new SnapshotException("The JDK did not boot: " + warmUp.output(), null);
                Set<String> askedByBoot = Set.copyOf(asked);
                warmUp.run(thread);
                askedLate.addAll(asked);
                askedLate.removeAll(askedByBoot);
                noteValues(thread);
              });
      return BootImage.encode(frozen, BootSettings.of(used));
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Could not put the warm-up into the host's temporary folder: " + e, e);
    }
  }

  /** Properties that the JDK defined count too, because it has derived others from them. */
  private void noteValues(GuestThread thread) {
    Handle saved = JdkStatics.object(thread, "jdk/internal/misc/VM", "savedProps");
    Handle defined =
        saved
            .callObject("keySet", "()Ljava/util/Set;")
            .callObject("toArray", "()[Ljava/lang/Object;");
    for (int i = 0; i < defined.length(); i++) asked.add(defined.objectElement(i).string());
    for (String name : List.copyOf(asked))
      used.put(
          name,
          Strings.readNullable(
              thread, (int) saved.call("get", "(Ljava/lang/Object;)Ljava/lang/Object;", name)));
  }

  private Code watch(VmMethod method, Code code) {
    String holder = method.holder().name();
    boolean looksUp =
        LOOKUPS.contains(method.name())
            && (holder.equals(PROPERTIES) || holder.equals("java/util/HashMap"));
    return looksUp && method.signature().count() > 1 ? new Watched(method, code) : code;
  }

  /** A lookup in a map that may hold the system properties. */
  private final class Watched extends Code {
    private final Code lookup;

    Watched(VmMethod method, Code lookup) {
      super(method);
      this.lookup = lookup;
    }

    @Override
    public long enter(ThreadContext context, long fp) {
      GuestThread thread = (GuestThread) context;
      int key = Raw.getInt(fp + Frames.SLOT);
      if (key != 0
          && thread.classOf(key) == thread.known().string
          && mayHoldProperties(thread, Raw.getInt(fp))) asked.add(Strings.read(thread, key));
      return lookup.enter(thread, fp);
    }

    /** Until they are saved, the properties are in a plain map that cannot be told from others. */
    private boolean mayHoldProperties(GuestThread thread, @Ref int map) {
      if (method.holder().name().equals(PROPERTIES)) return true;
      String vm = "jdk/internal/misc/VM";
      return !JdkStatics.isInitialized(thread, vm)
          || Mirrors.getStatic(thread, vm, "initLevel") == 0
          || Mirrors.getStatic(thread, vm, "savedProps") == map;
    }
  }
}
