package dev.belljar.vm.registry;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;
import dev.belljar.vm.memory.NameIndex;
import dev.belljar.vm.memory.Ref;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the VM records about one class loader of an isolate. */
public final class Loader {
  final int id;

  /** The guest's {@code ClassLoader}. */
  public @Ref int object;

  /**
   * Those that it defined and those that it initiated since the snapshot, but not the image's own.
   */
  public final Map<String, VmClass> classes = new ConcurrentHashMap<>();

  /** The packages of its named modules that are new or have changed since the snapshot. */
  final Map<String, ModulePackage> packages = new ConcurrentHashMap<>();

  /** The metaspace that it is charged besides that of its classes. {@link Loaders} guards it. */
  long charged;

  private final Frozen inherited;
  private final ClassTable table;

  /**
   * A loader's records in a snapshot.
   *
   * @param packages each number is one more than an index into the two arrays
   * @param exportedTo for each kind of package, the keys of modules that it is exported to
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Frozen(
      NameIndex classIds, NameIndex packages, int[] moduleIds, int[][] exportedTo) {
    static final Frozen EMPTY =
        new Frozen(NameIndex.EMPTY, NameIndex.EMPTY, new int[0], new int[0][]);
  }

  Loader(int id, ClassTable table) {
    this(id, 0, Frozen.EMPTY, table);
  }

  private Loader(int id, @Ref int object, Frozen inherited, ClassTable table) {
    this.id = id;
    this.object = object;
    this.inherited = inherited;
    this.table = table;
  }

  public int id() {
    return id;
  }

  /** Whether it is one of the JDK's three, which never die. */
  public boolean isBuiltIn() {
    return id <= Origin.APP_LOADER;
  }

  /** The class of this name for which it has been recorded as an initiating loader (JVMS 5.3). */
  public @Nullable VmClass recorded(String name) {
    VmClass type = classes.get(name);
    int classId = type == null ? inherited.classIds.get(name) : 0;
    return classId == 0 ? type : table.get(classId);
  }

  public Collection<VmClass> recordedClasses() {
    List<VmClass> all = new ArrayList<>(classes.values());
    for (int classId : inherited.classIds.toMap().values()) all.add(table.get(classId));
    return all;
  }

  @Nullable ModulePackage packageNamed(String name) {
    ModulePackage own = packages.get(name);
    int kind = own == null ? inherited.packages.get(name) : 0;
    return kind == 0
        ? own
        : new ModulePackage(inherited.moduleIds[kind - 1], inherited.exportedTo[kind - 1]);
  }

  /** This loader for another isolate, with all its records so far as the inherited ones. */
  Loader copyFor(ClassTable other) {
    boolean changed = !classes.isEmpty() || !packages.isEmpty();
    return new Loader(id, object, changed ? merged() : inherited, other);
  }

  private Frozen merged() {
    Map<String, Integer> classIds = inherited.classIds.toMap();
    for (VmClass type : classes.values()) classIds.put(type.name(), type.id());
    if (packages.isEmpty())
      return new Frozen(
          NameIndex.of(classIds), inherited.packages, inherited.moduleIds, inherited.exportedTo);

    Map<String, Integer> kindsByName = inherited.packages.toMap();
    Map<String, Integer> kinds = new HashMap<>();
    int count = inherited.moduleIds.length;
    int[] moduleIds = Arrays.copyOf(inherited.moduleIds, count + packages.size());
    int[][] exportedTo = Arrays.copyOf(inherited.exportedTo, moduleIds.length);
    for (Map.Entry<String, ModulePackage> entry : packages.entrySet()) {
      ModulePackage each = entry.getValue();
      String likeness = each.moduleId() + Arrays.toString(each.exportedTo());
      Integer kind = kinds.get(likeness);
      if (kind == null) {
        moduleIds[count] = each.moduleId();
        exportedTo[count] = each.exportedTo();
        kind = ++count;
        kinds.put(likeness, kind);
      }
      kindsByName.put(entry.getKey(), kind);
    }
    return new Frozen(
        NameIndex.of(classIds),
        NameIndex.of(kindsByName),
        Arrays.copyOf(moduleIds, count),
        Arrays.copyOf(exportedTo, count));
  }

  void writeTo(ImageWriter out) {
    out.writeInt(object);
    inherited.classIds.writeTo(out);
    inherited.packages.writeTo(out);
    out.writeInts(inherited.moduleIds);
    for (int[] keys : inherited.exportedTo) out.writeInts(keys);
  }

  static Loader readFrom(ImageReader in, int id, ClassTable table) {
    int object = in.readInt();
    NameIndex classIds = NameIndex.readFrom(in);
    NameIndex packages = NameIndex.readFrom(in);
    int[] moduleIds = in.readInts();
    int[][] exportedTo = new int[moduleIds.length][];
    for (int i = 0; i < exportedTo.length; i++) exportedTo[i] = in.readInts();
    return new Loader(id, object, new Frozen(classIds, packages, moduleIds, exportedTo), table);
  }
}
