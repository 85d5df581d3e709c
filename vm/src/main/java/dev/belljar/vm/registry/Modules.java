package dev.belljar.vm.registry;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An isolate's modules, their packages, and who reads and exports what (JVMS 5.3.6).
 *
 * <p>A key stands for a module or for a group of them. That of a named module is its positive id,
 * and that of an unnamed one is the complement of its loader's id.
 */
public final class Modules {
  public static final String JAVA_BASE = "java.base";
  public static final int EVERYONE = 0;
  public static final int ALL_UNNAMED = Integer.MIN_VALUE;

  /** About as many as the boot layer has. */
  private static final int USUAL_COUNT = 80;

  private final Loaders loaders;
  private final Map<Integer, NamedModule> byId = new ConcurrentHashMap<>(USUAL_COUNT);

  /** The modules of the image that this isolate has defined. */
  private final Map<String, NamedModule> ofImage = new ConcurrentHashMap<>(USUAL_COUNT);

  private int lastId;
  private @Ref int bootUnnamed;

  Modules(Loaders loaders) {
    this.loaders = loaders;
  }

  /** Starts with all that the other has. */
  Modules(Modules frozen, Loaders loaders) {
    this(loaders);
    lastId = frozen.lastId;
    bootUnnamed = frozen.bootUnnamed;
    for (NamedModule module : frozen.byId.values())
      add(module.copy(), frozen.ofImage.get(module.name()) == module);
  }

  private void add(NamedModule module, boolean fromImage) {
    byId.put(module.id, module);
    if (fromImage) ofImage.putIfAbsent(module.name(), module);
  }

  /** Null for a class in an unnamed module, and for any until {@code java.base} is defined. */
  public @Nullable NamedModule of(VmClass type) {
    String imageModule = type.origin().imageModule();
    return imageModule != null
        ? ofImage.get(imageModule)
        : holding(loaders.get(type.loaderId()), type.packageName());
  }

  /** The named module in which a loader has this package. */
  public @Nullable NamedModule holding(Loader loader, String packageName) {
    ModulePackage found = loader.packageNamed(packageName);
    return found == null ? null : byId.get(found.moduleId());
  }

  /** The record of a guest's {@code Module}; null for an unnamed one. */
  public @Nullable NamedModule of(GuestObject module) {
    NamedModule found = byId.get(module.getInt("moduleId"));
    return found != null && found.object == module.ref() ? found : null;
  }

  /**
   * The guest's {@code Module} for a class; null until {@code java.base} is defined. It does not
   * allocate.
   */
  public @Ref int objectOf(ThreadContext thread, VmClass type) {
    NamedModule module = of(type);
    if (module != null) return module.object;
    int loader = loaders.objectOf(type.loaderId());
    if (loader == 0) return ofImage.isEmpty() ? 0 : bootUnnamed;
    return thread.memory.getInt(
        Layout.address(loader) + thread.classOf(loader).field("unnamedModule").offset());
  }

  /** Null for an unnamed module. */
  public @Nullable String nameOf(VmClass type) {
    NamedModule module = of(type);
    return module != null ? module.name() : type.origin().imageModule();
  }

  public @Nullable String versionOf(VmClass type) {
    NamedModule module = of(type);
    return module == null ? null : module.version();
  }

  /** Whether the guest may find the classes of this module of the image by name. */
  public boolean isAvailable(String imageModule) {
    return imageModule.equals(JAVA_BASE) || ofImage.containsKey(imageModule);
  }

  public boolean isDefined(Loader loader, String name) {
    for (NamedModule module : byId.values())
      if (module.loaderId() == loader.id && module.name().equals(name)) return true;
    return false;
  }

  public int keyOf(VmClass type) {
    NamedModule module = of(type);
    return module != null ? module.id : ~type.loaderId();
  }

  public int keyOf(GuestObject module) {
    NamedModule named = of(module);
    return named != null ? named.id : ~loaders.of(module.getObject("loader")).id;
  }

  public void setBootUnnamed(@Ref int module) {
    bootUnnamed = module;
  }

  /**
   * Defines a guest's {@code Module}. The caller has checked that the loader has none of its
   * packages.
   */
  public synchronized void define(
      GuestObject object,
      String name,
      @Nullable String version,
      @Nullable String location,
      boolean open,
      List<String> packages) {
    GuestObject loaderObject = object.getObject("loader");
    Loader loader = loaders.of(loaderObject);
    NamedModule module = new NamedModule(++lastId, name, version, location, loader.id, open);
    module.object = object.ref();
    object.put("moduleId", module.id);
    if (!loader.isBuiltIn()) {
      // The chain keeps the module alive for as long as its loader is.
      object.put("nextOfLoader", loaderObject.getInt("firstModule"));
      loaderObject.put("firstModule", object.ref());
    }
    add(
        module,
        loader.id == ImageClasses.loaderOf(name)
            && location != null
            && location.startsWith("jrt:"));
    ModulePackage concealed = new ModulePackage(module.id, ModuleKeys.NONE);
    for (String each : packages) loader.packages.put(each, concealed);
  }

  public synchronized void addReads(NamedModule from, int key) {
    from.reads = ModuleKeys.with(from.reads, key);
  }

  /** The package must be one of the module's. */
  public synchronized void addExports(NamedModule from, String packageName, int key) {
    Loader loader = loaders.get(from.loaderId());
    int[] targets = Objects.requireNonNull(loader.packageNamed(packageName)).exportedTo();
    loader.packages.put(packageName, new ModulePackage(from.id, ModuleKeys.with(targets, key)));
  }

  /** Whether the first class's module reads the second's. */
  public boolean reads(VmClass from, VmClass target) {
    NamedModule reader = of(from);
    if (reader == null || JAVA_BASE.equals(nameOf(target))) return true;
    int key = keyOf(target);
    return key == reader.id || ModuleKeys.includes(reader.reads, key);
  }

  /** Whether the first class's package is exported to the module of the second. */
  public boolean isExported(VmClass target, VmClass to) {
    NamedModule owner = of(target);
    int key = keyOf(to);
    if (owner == null || owner.open || owner.id == key) return true;
    ModulePackage found = loaders.get(owner.loaderId()).packageNamed(target.packageName());
    return found != null && ModuleKeys.includes(found.exportedTo(), key);
  }

  /** Visits the modules that never die. */
  public void updateBuiltIn(IntUnaryOperator update) {
    bootUnnamed = update.applyAsInt(bootUnnamed);
    for (NamedModule module : byId.values())
      if (module.loaderId() <= Origin.APP_LOADER) module.object = update.applyAsInt(module.object);
  }

  /** Visits the other modules, which their loaders keep alive. */
  void updateOthers(IntUnaryOperator update) {
    for (NamedModule module : byId.values())
      if (module.loaderId() > Origin.APP_LOADER) module.object = update.applyAsInt(module.object);
  }

  void updateReferences(IntUnaryOperator update) {
    updateBuiltIn(update);
    updateOthers(update);
  }

  /**
   * Drops the modules of dead loaders and every mention of them, since the loaders' ids will be
   * used again.
   */
  public synchronized void forget(BitSet deadLoaders) {
    if (deadLoaders.isEmpty()) return;
    byId.values().removeIf(module -> deadLoaders.get(module.loaderId()));
    IntPredicate gone =
        key ->
            key > 0
                ? !byId.containsKey(key)
                : key != EVERYONE && key != ALL_UNNAMED && deadLoaders.get(~key);
    Set<Integer> owners = new HashSet<>();
    for (NamedModule module : byId.values()) {
      module.reads = ModuleKeys.without(module.reads, gone);
      if (!owners.add(module.loaderId())) continue;
      loaders
          .get(module.loaderId())
          .packages
          .replaceAll(
              (_, entry) ->
                  new ModulePackage(
                      entry.moduleId(), ModuleKeys.without(entry.exportedTo(), gone)));
    }
  }

  void writeTo(ImageWriter out) {
    out.writeInt(lastId);
    out.writeInt(bootUnnamed);
    out.writeInt(byId.size());
    for (NamedModule module : byId.values()) {
      module.writeTo(out);
      out.writeBoolean(ofImage.get(module.name()) == module);
    }
  }

  static Modules readFrom(ImageReader in, Loaders loaders) {
    Modules modules = new Modules(loaders);
    modules.lastId = in.readInt();
    modules.bootUnnamed = in.readInt();
    for (int left = in.readInt(); left > 0; left--)
      modules.add(NamedModule.readFrom(in), in.readBoolean());
    return modules;
  }
}
