package dev.belljar.vm.classes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Layout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds classes by the ids in object headers. The engine's table has even ids, for the image's
 * classes and the cached ones. An isolate's table adds odd ids for its private classes, so both can
 * grow and shared code can embed shared ids.
 *
 * <p>Invariant: an isolate's table gives a cached class only if that isolate has defined it. A
 * forged id therefore never leads to another isolate's class.
 */
public final class ClassTable {
  /**
   * The engine never unloads, so guests must not be able to use up its ids by asking for arrays.
   */
  private static final int MAX_SHARED_DIMENSIONS = 3;

  /**
   * Bounds what one table's array classes take: their names can be long, and no file is charged.
   */
  private static final long MAX_ARRAY_BYTES = 64 << 20;

  private static final int ARRAY_CLASS_BYTES = 512;

  private final @Nullable ClassTable shared;
  private final HeldGuards guards = new HeldGuards();
  private final Variants variants = new Variants();
  private final Overlays overlays = new Overlays(variants);

  /** The table of the snapshot that this one started from. */
  private final @Nullable ClassTable frozen;

  private final Deque<Integer> freeIds = new ArrayDeque<>();

  /** Array classes whose component is shared more widely than this table. */
  private final Map<VmClass, VmClass> privateArrays = new HashMap<>();

  private @Nullable VmClass[] classes;
  private int nextId;
  private long arrayBytes;
  private volatile @Nullable Backlog backlog;
  private @Nullable VmClass object;
  private List<VmClass> arrayInterfaces = List.of();

  /** The engine's table. */
  public ClassTable() {
    shared = null;
    frozen = null;
    classes = new VmClass[2048];
    nextId = 2; // Zero stays invalid, so that zeroed memory is never an object.
  }

  /** An isolate's table, which starts with the classes of the engine or of a snapshot. */
  public ClassTable(ClassTable parent) {
    synchronized (parent) {
      shared = parent.shared == null ? parent : parent.shared;
      frozen = parent.shared == null ? null : parent;
      classes = frozen == null ? new VmClass[2048] : parent.classes.clone();
      guards.resetTo(parent.guards);
      nextId = parent.shared == null ? 1 : parent.nextId;
      if (frozen != null) privateArrays.putAll(parent.privateArrays);
      object = parent.object;
      arrayInterfaces = parent.arrayInterfaces;
    }
  }

  public HeldGuards guards() {
    return guards;
  }

  public Variants variants() {
    return variants;
  }

  public Overlays overlays() {
    return overlays;
  }

  /** How widely the classes that this table defines are shared. */
  private Sharing sharing() {
    return shared == null ? Sharing.IMAGE : backlog != null ? Sharing.BOOTED : Sharing.PRIVATE;
  }

  /**
   * @throws CorruptGuestError if there is no such class
   */
  public VmClass get(int id) {
    @Nullable VmClass[] known = classes;
    VmClass type = id >= 0 && id < known.length ? known[id] : null;
    return type != null ? type : getOrFail(id);
  }

  private VmClass getOrFail(int id) {
    VmClass type = find(id);
    if (type == null) throw new CorruptGuestError("no class has the id " + id);
    return type;
  }

  public @Nullable VmClass find(int id) {
    VmClass type = known(id);
    if (type != null || id < 0) return type;
    ClassTable source = (id & 1) == 0 ? shared : frozen;
    if (source == null) return findStored(id);
    type = source.find(id);
    if (type == null || !isVisible(type)) return null;
    add(type);
    return type;
  }

  private boolean isVisible(VmClass type) {
    return type.sharing() != Sharing.CACHED || known(type.elementType().id()) == type.elementType();
  }

  private synchronized @Nullable VmClass known(int id) {
    return id >= 0 && id < classes.length ? classes[id] : null;
  }

  private @Nullable VmClass findStored(int id) {
    Backlog stored = backlog;
    if (stored == null || id >= stored.idLimit() || (shared == null && (id & 1) != 0)) return null;
    // The engine's table is locked last, by those who read the JDK image. Any other stays locked,
    // so that nobody sees a class without its array class.
    if (shared == null) stored.define(id);
    else {
      synchronized (this) {
        if (known(id) == null) stored.define(id);
      }
    }
    return known(id);
  }

  /** Keeps the ids of a stored snapshot's classes. Those defined so far must be among them. */
  public synchronized void setBacklog(Backlog stored) {
    for (int id = shared == null ? 2 : 1; id < nextId; id += 2) {
      VmClass type = Objects.requireNonNull(classes[id]);
      if (stored.idOf(type.name()) != id)
        throw new IllegalStateException(
            "The engine has run code already, so it cannot load a snapshot");
      stored.recall(type);
    }
    backlog = stored;
    nextId = stored.idLimit() + (nextId & 1);
    classes = Arrays.copyOf(classes, Math.max(classes.length, nextId));
  }

  public @Nullable Backlog backlog() {
    return backlog;
  }

  /** The method with this {@link VmMethod#id}. */
  public VmMethod method(long id) {
    VmMethod method = findMethod(id);
    if (method == null) throw new CorruptGuestError("no method has the id " + id);
    return method;
  }

  public @Nullable VmMethod findMethod(long id) {
    int classId = (int) (id >>> VmMethod.INDEX_BITS);
    @Nullable VmClass[] known = classes;
    VmClass holder = classId >= 0 && classId < known.length ? known[classId] : null;
    if (holder == null) holder = find(classId);
    int index = (char) id;
    return holder != null && index < holder.ownMethods.length ? holder.ownMethods[index] : null;
  }

  /** No class that this table has handed out has an id this large. */
  public synchronized int idLimit() {
    return shared == null ? classes.length : Math.max(classes.length, shared.idLimit());
  }

  /** Lays out a class whose supertypes have been loaded and checked. */
  public synchronized VmClass define(
      ClassFile file,
      boolean hidden,
      int loaderId,
      @Nullable String imageModule,
      @Nullable VmClass superclass,
      List<VmClass> interfaces) {
    int id = hidden ? peekId() : idFor(file.name());
    return defineAt(id, file, hidden, loaderId, imageModule, superclass, interfaces);
  }

  /** Only a {@link Backlog} chooses ids. If the class exists already, that one is returned. */
  public synchronized VmClass defineAt(
      int id,
      ClassFile file,
      boolean hidden,
      int loaderId,
      @Nullable String imageModule,
      @Nullable VmClass superclass,
      List<VmClass> interfaces) {
    VmClass existing = known(id);
    if (existing != null) return existing;
    return create(
        id, file, hidden, new Origin(sharing(), loaderId, imageModule), superclass, interfaces);
  }

  /** Lays out a class for the cache, in the engine's table. Each isolate must {@link #add} it. */
  public synchronized VmClass defineCached(
      ClassFile file, boolean hidden, Origin origin, VmClass superclass, List<VmClass> interfaces) {
    return create(peekId(), file, hidden, origin, superclass, interfaces);
  }

  private VmClass create(
      int id,
      ClassFile file,
      boolean hidden,
      Origin origin,
      @Nullable VmClass superclass,
      List<VmClass> interfaces) {
    String name =
        hidden
            ? file.name()
                + ".0x"
                + Long.toHexString(1L << 60 | (long) id << 10).replaceFirst("1", "0")
            : file.name();
    VmClass type = claim(new VmClass(id, name, origin, file, superclass, interfaces));
    if (!isStored(id)) for (VmMethod method : type.methods()) method.markWhatItOverrides();
    return type;
  }

  /** Lays out a new version of a class, which has no effect until it is proposed. */
  public synchronized VmClass defineRevision(
      VmClass subject, ClassFile file, @Nullable VmClass superclass, List<VmClass> interfaces) {
    return claim(
        new VmClass(
            peekId(),
            new Origin(Sharing.PRIVATE, subject.loaderId(), null),
            file,
            superclass,
            interfaces,
            subject));
  }

  /** The classes that this table has had to do with so far. */
  public List<VmClass> known() {
    List<VmClass> all = new ArrayList<>();
    for (int id = idLimit() - 1; id > 0; id--) {
      VmClass type = known(id);
      if (type == null && shared != null) type = shared.known(id);
      if (type != null && isVisible(type)) all.add(type);
    }
    return all.reversed();
  }

  /**
   * Replaces the application classes of the snapshot by copies that only this isolate has, and so
   * may change. The heap cannot tell, because ids and layouts stay the same.
   */
  public synchronized void copySnapshotClasses() {
    guards.resetTo(new HeldGuards());
    privateArrays.values().removeIf(this::isBorrowed);
    List<VmClass> originals = known().stream().filter(this::isBorrowed).toList();
    Deque<VmClass> pending = new ArrayDeque<>(originals);
    while (!pending.isEmpty()) {
      VmClass type = get(pending.getFirst().id());
      List<VmClass> needed = new ArrayList<>(type.interfaces());
      if (type.superclass() != null)
        needed.add(type.isArray() ? type.component() : type.superclass());
      needed.removeIf(each -> !isBorrowed(get(each.id())));
      needed.forEach(pending::push);
      if (needed.isEmpty() && isBorrowed(get(pending.pop().id()))) copy(type);
    }
    for (VmClass type : originals) {
      VmClass host = type.nestHost();
      if (host != null) get(type.id()).setNestHost(get(host.id()));
    }
  }

  private boolean isBorrowed(VmClass type) {
    return !type.sharing().isPermanent() && frozen != null && frozen.find(type.id()) == type;
  }

  private void copy(VmClass type) {
    Origin origin = new Origin(Sharing.PRIVATE, type.loaderId(), type.origin().imageModule());
    VmClass superclass = get(Objects.requireNonNull(type.superclass()).id());
    List<VmClass> interfaces = type.interfaces().stream().map(each -> get(each.id())).toList();
    VmClass copy;
    if (type.isArray()) {
      VmClass component = get(type.component().id());
      copy = new VmClass(type.id(), origin, component, superclass, interfaces);
      if (component.sharing() == Sharing.PRIVATE) component.arrayClass = copy;
      else privateArrays.put(component, copy);
    } else {
      copy = new VmClass(type.id(), type.name(), origin, type.file(), superclass, interfaces);
      if (type.isVerified()) copy.markVerified();
      if (type.mayRun()) copy.markVerifiedSomewhere();
      for (VmMethod method : copy.methods()) method.markWhatItOverrides();
    }
    add(copy);
  }

  public synchronized VmClass definePrimitive(Kind kind) {
    return claim(
        new VmClass(peekId(), new Origin(Sharing.IMAGE, Origin.BOOT_LOADER, "java.base"), kind));
  }

  /** Must come before the first array class. */
  public synchronized void setArraySupertypes(VmClass object, List<VmClass> interfaces) {
    this.object = object;
    this.arrayInterfaces = interfaces;
  }

  public VmClass arrayOf(VmClass component) {
    VmClass array = component.arrayClass;
    if (array != null) return array;
    boolean isShared =
        (component.isOfImage() || component.sharing() == Sharing.CACHED)
            && (component.elementType().isPrimitive()
                || !component.name().startsWith("[".repeat(MAX_SHARED_DIMENSIONS)));
    return (shared != null && isShared ? shared : this).createArray(component, 0);
  }

  /**
   * @param storedId zero unless a {@link Backlog} calls
   */
  public synchronized VmClass createArray(VmClass component, int storedId) {
    boolean own = shared == null || (component.sharing() == sharing() && !isBorrowed(component));
    VmClass array = own ? component.arrayClass : privateArrays.get(component);
    if (array == null) {
      if (shared != null && arrayBytes > MAX_ARRAY_BYTES)
        throw new LinkageFailure("java/lang/OutOfMemoryError", "Metaspace");
      Origin origin =
          new Origin(
              own ? component.sharing() : sharing(),
              component.loaderId(),
              component.origin().imageModule());
      int id =
          storedId != 0
              ? storedId
              : component.isOfImage() ? idFor("[" + component.descriptor()) : peekId();
      array =
          claim(
              new VmClass(id, origin, component, Objects.requireNonNull(object), arrayInterfaces));
      arrayBytes += costOf(array);
      if (own) component.arrayClass = array;
      else privateArrays.put(component, array);
    }
    return array;
  }

  /** Forgets an unloaded class. No object of it may be left, because its id will be used again. */
  public synchronized void remove(VmClass type) {
    if (type.id() < classes.length) classes[type.id()] = null;
    privateArrays.remove(type);
    if (shared != null && type.sharing() == Sharing.CACHED) return; // The id is the engine's.
    if (type.isArray()) arrayBytes -= costOf(type);
    freeIds.push(type.id());
  }

  private static long costOf(VmClass array) {
    return ARRAY_CLASS_BYTES + 3L * array.name().length();
  }

  private boolean isStored(int id) {
    Backlog stored = backlog;
    return stored != null && id < stored.idLimit();
  }

  private int idFor(String name) {
    Backlog stored = backlog;
    int id = stored == null ? 0 : stored.idOf(name);
    return id != 0 ? id : peekId();
  }

  private int peekId() {
    if (!freeIds.isEmpty()) return freeIds.getFirst();
    if (nextId >= Layout.MAX_CLASSES)
      throw new LinkageFailure("java/lang/OutOfMemoryError", "Metaspace");
    return nextId;
  }

  private VmClass claim(VmClass type) {
    if (isStored(type.id())) Objects.requireNonNull(backlog).recall(type);
    else if (freeIds.poll() == null) nextId += 2;
    add(type);
    return type;
  }

  public synchronized void add(VmClass type) {
    if (type.id() >= classes.length)
      classes = Arrays.copyOf(classes, Integer.highestOneBit(type.id()) * 2);
    classes[type.id()] = type;
  }
}
