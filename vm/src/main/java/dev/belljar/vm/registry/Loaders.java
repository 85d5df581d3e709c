package dev.belljar.vm.registry;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;
import dev.belljar.vm.memory.Ref;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An isolate's class loaders, by the ids that classes carry, and the classes that they defined.
 *
 * <p>Its monitor makes a loader's records and the constraints on them change together. Nothing
 * reaches a safepoint while holding it.
 */
public final class Loaders {
  private volatile @Nullable Loader[] table = new Loader[8];
  private final BitSet usedIds = new BitSet();

  /** The metaspace that is charged for each class. */
  private final Map<VmClass, Long> definitions = new HashMap<>();

  /** The classes that may be unloaded before their loader is. */
  private final Set<VmClass> weak = ConcurrentHashMap.newKeySet();

  private final ClassTable classes;
  private final LoaderConstraints constraints;
  private final PrivateLinks links;

  /** The loaders that came with the snapshot, and so never die. */
  private final BitSet inheritedIds = new BitSet();

  private int inheritedCount;

  private long metaspaceUsed;
  private long unloadedCount;

  Loaders(ClassTable classes) {
    this.classes = classes;
    constraints = new LoaderConstraints(null, classes);
    links = new PrivateLinks(null);
    for (int id = Origin.BOOT_LOADER; id <= Origin.APP_LOADER; id++) {
      table[id] = new Loader(id, classes);
      usedIds.set(id);
    }
  }

  /** Starts with all that the other has. That one must not change any more. */
  Loaders(Loaders frozen, ClassTable classes, boolean inheritsLinks) {
    this.classes = classes;
    constraints = new LoaderConstraints(frozen.constraints, classes);
    links = new PrivateLinks(inheritsLinks ? frozen.links : null);
    inheritedCount = frozen.inheritedCount + frozen.definitions.size();
    usedIds.or(frozen.usedIds);
    inheritedIds.or(frozen.usedIds);
    table = new Loader[frozen.table.length];
    for (int id = usedIds.nextSetBit(0); id >= 0; id = usedIds.nextSetBit(id + 1))
      table[id] = frozen.get(id).copyFor(classes);
  }

  public Loader get(int loaderId) {
    return Objects.requireNonNull(table[loaderId]);
  }

  /** The guest's {@code ClassLoader}; null for the boot loader. */
  public @Ref int objectOf(int loaderId) {
    return get(loaderId).object;
  }

  /** The record of a guest's {@code ClassLoader}, made on first use. Null is the boot loader. */
  public Loader of(GuestObject object) {
    if (object.isNull()) return get(Origin.BOOT_LOADER);
    Loader known = registered(object);
    return known != null ? known : register(object);
  }

  private @Nullable Loader registered(GuestObject object) {
    int id = object.getInt("loaderId");
    @Nullable Loader[] all = table;
    Loader loader = id > 0 && id < all.length ? all[id] : null;
    return loader != null && loader.object == object.ref() ? loader : null;
  }

  private synchronized Loader register(GuestObject object) {
    Loader loader = registered(object);
    if (loader != null) return loader;
    int id =
        switch (object.type().isOfImage() ? object.type().name() : "") {
          case "jdk/internal/loader/ClassLoaders$PlatformClassLoader" -> Origin.PLATFORM_LOADER;
          case "jdk/internal/loader/ClassLoaders$AppClassLoader" -> Origin.APP_LOADER;
          default -> Origin.BOOT_LOADER;
        };
    if (id == Origin.BOOT_LOADER || get(id).object != 0) {
      id = usedIds.nextClearBit(0);
      usedIds.set(id);
      if (id == table.length) table = Arrays.copyOf(table, 2 * id);
      table[id] = new Loader(id, classes);
    }
    loader = get(id);
    loader.object = object.ref();
    object.put("loaderId", id);
    return loader;
  }

  /**
   * Records the loader as initiating the class, unless it must agree on another, which is returned.
   */
  public synchronized VmClass record(Loader loader, VmClass type) {
    VmClass required = loader.recorded(type.name());
    if (required == null) required = constraints.settle(loader, type);
    if (required == type) loader.classes.put(type.name(), type);
    return required;
  }

  /**
   * JVMS 5.3.4: makes two loaders agree on a name from now on. Returns false if they differ
   * already.
   *
   * @param loaded the class that a loader has for the name
   */
  public synchronized boolean constrain(
      String name, Loader first, Loader second, Function<Loader, @Nullable VmClass> loaded) {
    return constraints.add(name, first, loaded.apply(first), second, loaded.apply(second));
  }

  public boolean isAlive(Loader loader) {
    return table[loader.id] == loader;
  }

  /** Those that have not been collected. */
  public synchronized List<Loader> all() {
    return usedIds.stream().mapToObj(this::get).toList();
  }

  public PrivateLinks links() {
    return links;
  }

  public synchronized void addDefinition(VmClass type, long metaspace) {
    definitions.put(type, metaspace);
    metaspaceUsed += metaspace;
  }

  public boolean isWeak(VmClass type) {
    return weak.contains(type);
  }

  /** The compiler makes a class strong when it inlines the class's code into another's. */
  public void setWeak(VmClass type, boolean isWeak) {
    if (isWeak) weak.add(type);
    else weak.remove(type);
  }

  /** Whether a collection could ever unload the class. */
  public synchronized boolean mayUnload(VmClass type) {
    return definitions.containsKey(type) && (isWeak(type) || type.loaderId() > Origin.APP_LOADER);
  }

  public synchronized void charge(Loader loader, long metaspace) {
    loader.charged += metaspace;
    metaspaceUsed += metaspace;
  }

  /** The classes, arrays aside, that are neither the engine's nor a snapshot's. */
  public synchronized List<VmClass> definedClasses() {
    return new ArrayList<>(definitions.keySet());
  }

  public synchronized int definedCount() {
    return inheritedCount + definitions.size();
  }

  public synchronized long unloadedCount() {
    return unloadedCount;
  }

  public synchronized long metaspaceUsed() {
    return metaspaceUsed;
  }

  /** A copy. */
  public synchronized BitSet ids() {
    return (BitSet) usedIds.clone();
  }

  public BitSet inheritedIds() {
    return inheritedIds;
  }

  void updateReferences(IntUnaryOperator update) {
    for (int id = usedIds.nextSetBit(0); id >= 0; id = usedIds.nextSetBit(id + 1)) {
      get(id).object = update.applyAsInt(get(id).object);
    }
  }

  /** Drops all records of unloaded classes and of dead loaders. */
  public synchronized void forget(Set<VmClass> unloaded, BitSet dead) {
    for (VmClass type : unloaded) {
      Long metaspace = definitions.remove(type);
      if (metaspace == null) continue;
      metaspaceUsed -= metaspace;
      unloadedCount++;
    }
    for (int id = dead.nextSetBit(0); id >= 0; id = dead.nextSetBit(id + 1)) {
      metaspaceUsed -= get(id).charged;
      table[id] = null;
    }
    usedIds.andNot(dead);
    constraints.forget(dead, unloaded);
    links.forget(unloaded);
    weak.removeAll(unloaded);
    classes.guards().forget(unloaded, dead);
    classes.variants().forget(unloaded);
    classes.overlays().forget(unloaded);
  }

  /** Private links are left out: they can be resolved again. */
  void writeTo(ImageWriter out) {
    if (!constraints.isEmpty() || usedIds.length() > Origin.APP_LOADER + 1)
      throw new IllegalStateException("Only the JDK's own loaders can be stored");
    out.writeInt(inheritedCount);
    for (int id = Origin.BOOT_LOADER; id <= Origin.APP_LOADER; id++) get(id).writeTo(out);
  }

  static Loaders readFrom(ImageReader in, ClassTable classes) {
    Loaders loaders = new Loaders(classes);
    loaders.inheritedCount = in.readInt();
    for (int id = Origin.BOOT_LOADER; id <= Origin.APP_LOADER; id++)
      loaders.table[id] = Loader.readFrom(in, id, classes);
    return loaders;
  }
}
