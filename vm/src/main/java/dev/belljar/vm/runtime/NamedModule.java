package dev.belljar.vm.runtime;

import dev.belljar.vm.memory.Ref;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the VM records about one named module of an isolate. */
public final class NamedModule {
  final int id;
  private final String name;
  private final @Nullable String version;
  private final @Nullable String location;
  private final int loaderId;
  final boolean open;

  /** The guest's {@code Module}. */
  @Ref int object;

  /** Keys of modules, as {@link Modules} gives them. */
  final Set<Integer> reads = ConcurrentHashMap.newKeySet();

  NamedModule(
      int id,
      String name,
      @Nullable String version,
      @Nullable String location,
      int loaderId,
      boolean open) {
    this.id = id;
    this.name = name;
    this.version = version;
    this.location = location;
    this.loaderId = loaderId;
    this.open = open;
  }

  public String name() {
    return name;
  }

  public @Nullable String version() {
    return version;
  }

  public @Nullable String location() {
    return location;
  }

  public int loaderId() {
    return loaderId;
  }
}
