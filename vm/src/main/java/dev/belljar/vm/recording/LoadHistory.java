package dev.belljar.vm.recording;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.explain.LoaderView;
import dev.belljar.vm.guest.JdkFields;
import dev.belljar.vm.registry.Loaders;
import dev.belljar.vm.runtime.GuestThread;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The classes that were loaded, and their loaders. Of very many, it keeps the first and the last.
 */
public final class LoadHistory {
  private static final int FIRST_LOADS = 20_000;
  private static final int LAST_LOADS = 10_000;
  private static final int MAX_LOADERS = 2000;
  private static final int MAX_ENTRIES = 20;

  /** What became of a loader. It is still alive if {@code unloadedAt} is negative. */
  public static final class LoaderLife {
    public final int number;
    public final String name;
    public final String type;
    public final @Nullable LoaderLife parent;
    public final List<String> entries = new ArrayList<>();
    public long loaded;
    public long unloaded;
    public long unloadedAt = -1;

    private LoaderLife(int number, String name, String type, @Nullable LoaderLife parent) {
      this.number = number;
      this.name = name;
      this.type = type;
      this.parent = parent;
    }
  }

  /**
   * @param place the frame that caused it
   */
  public record Load(
      long nanos, String name, LoaderLife loader, String source, String reason, String place) {}

  final LoadReasons reasons = new LoadReasons();
  private final List<Load> first = new ArrayList<>();
  private final Deque<Load> last = new ArrayDeque<>();
  private final List<LoaderLife> loaders = new ArrayList<>();
  private final Map<Integer, LoaderLife> aliveById = new HashMap<>();
  private long count;

  LoadHistory() {}

  void add(GuestThread thread, long nanos, VmClass type, @Nullable String source) {
    LoadReasons.Reason reason = reasons.of(thread, type);
    synchronized (this) {
      LoaderLife loader = lifeOf(thread, type.loaderId());
      loader.loaded++;
      String from = source == null ? "" : Names.cut(source);
      if (!type.isHidden()
          && from.contains(":")
          && loader.entries.size() < MAX_ENTRIES
          && !loader.entries.contains(from)) loader.entries.add(from);
      Load load =
          new Load(
              nanos,
              Names.of(type),
              loader,
              type.isHidden() ? "(hidden class)" : from,
              reason.what(),
              reason.place());
      if (count++ < FIRST_LOADS) first.add(load);
      else last.addLast(load);
      if (last.size() > LAST_LOADS) last.removeFirst();
    }
  }

  private LoaderLife lifeOf(GuestThread thread, int loaderId) {
    LoaderLife life = aliveById.get(loaderId);
    if (life != null) return life;
    Loaders all = thread.isolate().loaders();
    LoaderView view = new LoaderView(thread);
    try (var _ = thread.scope()) {
      for (int object : view.lineage(all.objectOf(loaderId))) {
        if (object != 0 && !JdkFields.isInstance(thread, object, "java/lang/ClassLoader")) continue;
        int id = all.of(thread.handle(object)).id();
        if (!aliveById.containsKey(id))
          aliveById.put(
              id,
              newLife(
                  view.name(object), object == 0 ? "" : Names.of(thread.classOf(object)), life));
        life = aliveById.get(id);
      }
    }
    // While the JDK boots, its own loaders have classes before they have objects.
    return Objects.requireNonNull(life);
  }

  private LoaderLife newLife(String name, String type, @Nullable LoaderLife parent) {
    if (loaders.size() < MAX_LOADERS)
      loaders.add(new LoaderLife(loaders.size(), Names.cut(name), type, parent));
    else if (loaders.size() == MAX_LOADERS)
      loaders.add(new LoaderLife(MAX_LOADERS, "(all later loaders)", "", loaders.getFirst()));
    return loaders.getLast();
  }

  synchronized void unload(long nanos, Set<VmClass> types, BitSet loaderIds) {
    for (VmClass type : types) {
      LoaderLife loader = aliveById.get(type.loaderId());
      if (loader != null && type.hasFile() && loader.unloaded < loader.loaded) loader.unloaded++;
    }
    for (int id = loaderIds.nextSetBit(0); id >= 0; id = loaderIds.nextSetBit(id + 1)) {
      LoaderLife loader = aliveById.remove(id);
      if (loader != null && loader.number != MAX_LOADERS) loader.unloadedAt = nanos;
    }
  }

  /** Counts all loads, also those past the bound. */
  public synchronized long count() {
    return count;
  }

  public synchronized List<Load> loads() {
    List<Load> all = new ArrayList<>(first);
    all.addAll(last);
    return all;
  }

  /** The loaders, by number. A parent comes before its children. */
  public synchronized List<LoaderLife> loaders() {
    return List.copyOf(loaders);
  }
}
