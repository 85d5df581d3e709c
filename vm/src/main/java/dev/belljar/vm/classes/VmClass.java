package dev.belljar.vm.classes;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.memory.CorruptGuestError;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A class, interface, array class or primitive type. Create one through a {@link ClassTable}. */
public final class VmClass {
  /**
   * Starts the names of members that the VM spins for its own use and hides. No class file may use
   * it.
   */
  public static final String INTERNAL_PREFIX = ".";

  private final int id;
  private final String name;
  private final Origin origin;
  private final @Nullable ClassFile file;
  private int accessFlags;
  private final boolean hidden;
  private final Kind kind;
  private final Shape shape;
  private @Nullable VmClass superclass;
  private final @Nullable VmClass component;
  private List<VmClass> interfaces;
  private Ancestry ancestry;
  private VmField[] fields;
  private VmMethod[] methods;
  private ClassLayout layout;
  private int instanceSize;
  private final int elementShift;
  private final boolean finalizable;
  private final String packageName;
  private final @Nullable Object[] links;

  /** The methods whose code is in this class's own file, even once they have been replaced. */
  final VmMethod[] ownMethods;

  private final VmClass subject;
  volatile @Nullable Revisions revisions;

  // Caches. Any thread computes the same answer, so races are harmless.
  Dispatch.@Nullable Entry[] selected = Dispatch.EMPTY;
  volatile @Nullable VmClass arrayClass;
  private volatile @Nullable Map<String, VmMethod> methodsByName;
  private volatile @Nullable VmClass nestHost;
  private volatile boolean verified;
  private volatile @Nullable Map<String, VmField> fieldsByName;
  private volatile boolean verifiedSomewhere;
  private volatile @Nullable List<VmClass> verifiedAgainst;
  private volatile Guard presence = Guard.ALWAYS;

  /** A class or interface. A hidden one has a name that differs from its file's. */
  VmClass(
      int id,
      String name,
      Origin origin,
      ClassFile file,
      @Nullable VmClass superclass,
      List<VmClass> interfaces) {
    this(
        id,
        name,
        origin,
        file,
        file.accessFlags(),
        Kind.REFERENCE,
        superclass,
        interfaces,
        null,
        null);
  }

  /** A revision of a class. */
  VmClass(
      int id,
      Origin origin,
      ClassFile file,
      @Nullable VmClass superclass,
      List<VmClass> interfaces,
      VmClass subject) {
    this(
        id,
        subject.name,
        origin,
        file,
        file.accessFlags(),
        Kind.REFERENCE,
        superclass,
        interfaces,
        null,
        subject);
  }

  VmClass(int id, Origin origin, Kind primitive) {
    this(
        id,
        primitive.keyword(),
        origin,
        null,
        Modifier.PUBLIC | Modifier.FINAL | Modifier.ABSTRACT,
        primitive,
        null,
        List.of(),
        null,
        null);
  }

  VmClass(int id, Origin origin, VmClass component, VmClass object, List<VmClass> arrayInterfaces) {
    this(
        id,
        "[" + component.descriptor(),
        origin,
        null,
        component.accessFlags & Modifier.PUBLIC | Modifier.FINAL | Modifier.ABSTRACT,
        Kind.REFERENCE,
        object,
        arrayInterfaces,
        component,
        null);
  }

  private VmClass(
      int id,
      String name,
      Origin origin,
      @Nullable ClassFile file,
      int accessFlags,
      Kind kind,
      @Nullable VmClass superclass,
      List<VmClass> interfaces,
      @Nullable VmClass component,
      @Nullable VmClass revised) {
    this.subject = revised == null ? this : revised;
    this.id = id;
    this.name = name;
    this.origin = origin;
    this.file = file;
    this.accessFlags = accessFlags;
    this.hidden = file != null && !name.equals(file.name());
    this.kind = kind;
    this.superclass = superclass;
    this.interfaces = interfaces;
    this.component = component;
    this.elementShift = component == null ? 0 : component.kind.shift();
    this.packageName =
        component != null ? component.packageName : file == null ? "java/lang" : packageOf(name);
    this.ancestry = traceAncestry();
    if (component != null)
      shape = component.isPrimitive() ? Shape.PRIMITIVE_ARRAY : Shape.REFERENCE_ARRAY;
    else shape = Shape.of(origin.sharing() == Sharing.IMAGE ? name : "", superclass);
    this.fields = file == null || revised != null ? new VmField[0] : createFields(file);
    this.methods = new VmMethod[file == null ? 0 : file.methods().size()];
    boolean finalizes = superclass != null && superclass.finalizable;
    for (int i = 0; file != null && i < methods.length; i++) {
      methods[i] = new VmMethod(this, i, file.methods().get(i));
      if (methods[i].is("finalize", "()V") && !methods[i].isStatic())
        finalizes = !methods[i].isEmpty();
    }
    this.ownMethods = methods;
    this.finalizable = finalizes;
    this.layout =
        file == null
            ? new ClassLayout()
            : new ClassLayout(file, fields, superclass == null ? null : superclass.layout, shape);
    this.instanceSize = layout.instanceSize();
    this.links = new Object[file == null ? 0 : file.pool().size()];
    this.verified = file == null || origin.sharing() == Sharing.IMAGE;
  }

  private Ancestry traceAncestry() {
    return new Ancestry(this, superclass == null ? null : superclass.ancestry, interfaces);
  }

  /** Follows a change of supertypes. Those must have followed it already. */
  void retraceAncestry() {
    ancestry = traceAncestry();
  }

  /** Takes over the declarations of a revision. */
  void redeclare(VmClass revision, VmField[] declared) {
    accessFlags = revision.accessFlags;
    superclass = revision.superclass;
    interfaces = revision.interfaces;
    fields = declared;
    methods = revision.methods;
    methodsByName = null;
  }

  /** Gives a revision the statics that its mirror is to hold. */
  void holdStatics(VmField[] statics) {
    fields = statics;
    layout = new ClassLayout(file(), statics, null, Shape.INSTANCE);
  }

  /** Only while the world is stopped, and as the collector enlarges all instances to match. */
  public void setLayout(ClassLayout larger) {
    layout = larger;
    instanceSize = larger.instanceSize();
  }

  private VmField[] createFields(ClassFile file) {
    List<VmField> all = new ArrayList<>();
    for (FieldInfo info : file.fields())
      all.add(new VmField(this, this, all.size(), info.name(), info.descriptor(), info));
    if (origin.sharing() == Sharing.IMAGE) {
      for (var injected : InjectedFields.of(name))
        all.add(new VmField(this, this, all.size(), injected.name(), injected.descriptor(), null));
    }
    return all.toArray(new VmField[0]);
  }

  public static String packageOf(String className) {
    return className.substring(0, Math.max(0, className.lastIndexOf('/')));
  }

  /** The number in the header of this class's objects. */
  public int id() {
    return id;
  }

  /** The internal name, such as {@code java/lang/String} or {@code [I}. */
  public String name() {
    return name;
  }

  /**
   * The name that {@code Class.getName} gives. A hidden class's internal name has a dot before its
   * suffix.
   */
  public String binaryName() {
    int suffix = name.indexOf('.');
    if (suffix < 0) return name.replace('/', '.');
    return name.substring(0, suffix).replace('/', '.') + "/" + name.substring(suffix + 1);
  }

  public String descriptor() {
    return isPrimitive() ? String.valueOf(kind.descriptor()) : isArray() ? name : "L" + name + ";";
  }

  /** In internal form; that of the element type for an array class. */
  public String packageName() {
    return packageName;
  }

  public Origin origin() {
    return origin;
  }

  public int loaderId() {
    return origin.loaderId();
  }

  public Sharing sharing() {
    return origin.sharing();
  }

  /** Whether it is a class of the JDK image, or one that the VM has spun for such a class. */
  public boolean isOfImage() {
    return origin.sharing() == Sharing.IMAGE;
  }

  /** Holds in the isolates that have this class. It is {@link Guard#ALWAYS} unless it is cached. */
  public Guard presence() {
    return elementType().presence;
  }

  public void setPresence(Guard guard) {
    presence = guard;
  }

  /**
   * Lets go of what a class that has left the cache refers to. Other classes' stale links may keep
   * it alive for long, and must not keep a whole program with it.
   */
  public void discardCode() {
    for (VmMethod method : ownMethods) method.discardCode();
    verifiedAgainst = null;
  }

  /** The class that this one is a {@linkplain Revisions revision} of, and otherwise itself. */
  public VmClass subject() {
    return subject;
  }

  public boolean isRevision() {
    return subject != this;
  }

  /** Null unless a change to this class has been proposed. */
  public @Nullable Revisions revisions() {
    return revisions;
  }

  /** The revision whose file describes this class now: itself, unless it has been redefined. */
  public VmClass current() {
    Revisions known = revisions;
    return known == null ? this : known.current();
  }

  /** Likewise, but a revision counts as soon as it is proposed. */
  public VmClass upcoming() {
    Revisions known = revisions;
    return known == null ? this : known.upcoming();
  }

  /** The methods of this class's own file, replaced or not. Do not modify. */
  public VmMethod[] ownMethods() {
    return ownMethods;
  }

  /** By {@link VmMethod#slot}, removed ones included. Do not modify. */
  public VmMethod[] methodsBySlot() {
    Revisions known = revisions;
    return known == null ? methods : known.methodsBySlot;
  }

  /** By {@link VmField#slot}, removed ones included. Do not modify. */
  public VmField[] fieldsBySlot() {
    Revisions known = revisions;
    return known == null ? fields : known.fieldsBySlot;
  }

  /** The file that it was defined from. Not for array and primitive classes. */
  public ClassFile file() {
    return Objects.requireNonNull(file, name);
  }

  public ConstantPool pool() {
    return file().pool();
  }

  public int accessFlags() {
    return accessFlags;
  }

  public boolean isPublic() {
    return Modifier.isPublic(accessFlags);
  }

  public boolean isFinal() {
    return Modifier.isFinal(accessFlags);
  }

  public boolean isAbstract() {
    return Modifier.isAbstract(accessFlags);
  }

  public boolean isInterface() {
    return Modifier.isInterface(accessFlags);
  }

  public boolean isHidden() {
    return hidden;
  }

  public boolean isArray() {
    return component != null;
  }

  public boolean isPrimitive() {
    return kind != Kind.REFERENCE;
  }

  /** Whether it has a class file, as opposed to an array or primitive class. */
  public boolean hasFile() {
    return file != null;
  }

  /** The kind of a variable of this type. */
  public Kind kind() {
    return kind;
  }

  public Shape shape() {
    return shape;
  }

  public ClassLayout layout() {
    return layout;
  }

  public int instanceSize() {
    return instanceSize;
  }

  /** Whether instances have a {@code finalize} method that does something. */
  public boolean isFinalizable() {
    return finalizable;
  }

  /** {@code Object} for an interface or an array class. */
  public @Nullable VmClass superclass() {
    return superclass;
  }

  public List<VmClass> interfaces() {
    return interfaces;
  }

  /** Direct and indirect superinterfaces. Do not modify. */
  public VmClass[] allInterfaces() {
    return ancestry.interfaces;
  }

  /** The class of arrays of this class, if one exists that is shared as widely. */
  public @Nullable VmClass existingArrayClass() {
    return arrayClass;
  }

  /** Only for array classes. */
  public VmClass component() {
    return Objects.requireNonNull(component, name);
  }

  /** For an array class, the base-2 logarithm of an element's size. */
  public int elementShift() {
    return elementShift;
  }

  /** The class that is left when all array dimensions are removed. */
  public VmClass elementType() {
    return component == null ? this : component.elementType();
  }

  /** Declared fields in file order, then injected ones. Do not modify. */
  public VmField[] fields() {
    return fields;
  }

  /** Declared methods in file order. Do not modify. */
  public VmMethod[] methods() {
    return methods;
  }

  /** What constant pool entries have resolved to. Only image and private classes keep any here. */
  public @Nullable Object[] links() {
    return links;
  }

  /** Whether it counts as verified in every isolate that has it. */
  public boolean isVerified() {
    return verified;
  }

  /** Whether it has passed the verifier in at least one isolate. */
  public boolean mayRun() {
    return verified || verifiedSomewhere;
  }

  public void markVerifiedSomewhere() {
    verifiedSomewhere = true;
  }

  /**
   * The classes that the verifier loaded, in order, when it last accepted this one. It will accept
   * it in any isolate that has the same ones. Null if that is not known.
   */
  public @Nullable List<VmClass> verifiedAgainst() {
    return verifiedAgainst;
  }

  public void setVerifiedAgainst(List<VmClass> consulted) {
    verifiedAgainst = consulted;
  }

  public void markVerified() {
    verified = true;
  }

  /** Null until it has been determined (JVMS 5.4.4). */
  public @Nullable VmClass nestHost() {
    return nestHost;
  }

  public void setNestHost(VmClass host) {
    nestHost = host;
  }

  public boolean isInSameRuntimePackage(VmClass other) {
    return loaderId() == other.loaderId() && packageName.equals(other.packageName);
  }

  /**
   * Whether a value of this class may be stored in a variable of the other (JVMS 6.5, checkcast).
   */
  public boolean isSubtypeOf(VmClass other) {
    if (this == other) return true;
    if (other.isInterface()) return implementsInterface(other);
    if (other.component != null) return component != null && component.isSubtypeOf(other.component);
    return extendsClass(other);
  }

  /** {@link #isSubtypeOf} for a class that is neither an interface nor an array. */
  public boolean extendsClass(VmClass other) {
    return ancestry.hasClass(other.ancestry);
  }

  /** Whether the interface is a proper supertype. */
  public boolean implementsInterface(VmClass other) {
    return ancestry.hasInterface(other);
  }

  public @Nullable VmMethod declaredMethod(String name, String descriptor) {
    Map<String, VmMethod> byName = methodsByName;
    if (byName == null) byName = indexMethods();
    VmMethod method = byName.get(name);
    while (method != null && !method.descriptor().equals(descriptor)) method = method.nextOverload;
    return method;
  }

  private synchronized Map<String, VmMethod> indexMethods() {
    Map<String, VmMethod> byName = HashMap.newHashMap(methods.length);
    for (VmMethod method : methods) method.nextOverload = byName.put(method.name(), method);
    methodsByName = byName;
    return byName;
  }

  /** Whether it declares an instance method that is not abstract, such as a default method. */
  public boolean declaresInstanceCode() {
    for (VmMethod method : methods) if (!method.isAbstract() && !method.isStatic()) return true;
    return false;
  }

  public @Nullable VmField declaredField(String name, String descriptor) {
    for (VmField field : fields) {
      if (field.name().equals(name)
          && field.descriptor().equals(descriptor)
          && field.info() != null) return field;
    }
    return null;
  }

  /** A method that the VM relies on, declared or inherited. */
  public VmMethod method(String name, String descriptor) {
    VmMethod method = Members.findMethod(this, name, descriptor);
    if (method == null) throw new CorruptGuestError(this + " has no method " + name + descriptor);
    return method;
  }

  /**
   * A field that the VM relies on. The topmost declaration wins, so no subclass can hide the JDK's.
   */
  public VmField field(String name) {
    Map<String, VmField> known = fieldsByName;
    if (known == null) fieldsByName = known = new ConcurrentHashMap<>();
    VmField field = known.get(name);
    if (field == null) known.put(name, field = searchField(name));
    return field;
  }

  private VmField searchField(String name) {
    VmField found = null;
    for (VmClass type = this; type != null; type = type.superclass) {
      for (VmField field : type.fields) if (field.name().equals(name)) found = field;
    }
    if (found == null) throw new CorruptGuestError(this + " has no field " + name);
    return found;
  }

  @Override
  public String toString() {
    return binaryName();
  }
}
