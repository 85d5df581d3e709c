package dev.belljar.vm.classes;

import dev.belljar.vm.bytecode.Decoder;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.classfile.MethodInfo;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** A method, and the link through which every call reaches its current code. */
public final class VmMethod {
  static final int INDEX_BITS = 16;

  private final VmClass holder;
  private final VmClass source;
  private final VmMethod original;
  private final int index;
  int slot;
  private final MethodInfo info;
  final int hash;
  @Nullable VmMethod nextOverload;

  /**
   * What a call runs. {@link #setCode} replaces it as the method warms up. Every version is
   * correct, so a stale read only costs time.
   */
  public Code code;

  /**
   * The first code that the method had, which for bytecode keeps the profile. Null until it is
   * prepared.
   */
  public @Nullable Code baseline;

  /** Set, and never cleared, before any instance of a class that overrides this method exists. */
  public boolean overridden;

  /**
   * Set, and never cleared, before any isolate replaces this shared method; see {@link Overlays}.
   */
  public volatile boolean isReplacedSomewhere;

  /** The debugger's note of the pcs at which it stops. Null until it has looked at the method. */
  public volatile @Nullable BitSet stops;

  /** The methods whose compiled code takes this one not to be overridden. */
  private @Nullable Set<VmMethod> dependents;

  private @Nullable Boolean hidden;
  private @Nullable Boolean inliningForced;
  private @Nullable Signature signature;
  private volatile @Nullable MethodBody body;
  volatile @Nullable CompiledSites sites;

  /** Null unless this method has, or is, a variant. */
  @Nullable Fork fork;

  /** The baseline that it had before it was replaced, which running frames still use. */
  private @Nullable Code formerBaseline;

  VmMethod(VmClass source, int index, MethodInfo info) {
    this.source = source;
    this.holder = source.subject();
    this.original = this;
    this.slot = index;
    this.index = index;
    this.info = info;
    this.hash = (holder.id() * 0x9E3779B1 >>> 12) + index;
    this.code = new Code.Unprepared(this);
  }

  /** Makes a variant. */
  VmMethod(VmMethod original, Fork fork) {
    this.source = original.source;
    this.holder = original.holder;
    this.original = original;
    this.slot = original.slot;
    this.index = original.index;
    this.info = original.info;
    this.hash = original.hash;
    this.code = fork.shared;
    this.fork = fork;
  }

  /** The shared method that this is one of the {@link Variants} of, and otherwise itself. */
  public VmMethod original() {
    return original;
  }

  public boolean isVariant() {
    return original != this;
  }

  /** The method's {@link #code}, apart from any redirection to variants. */
  public Code ownCode() {
    Code entry = code;
    return entry instanceof Fork forked ? forked.shared : entry;
  }

  public synchronized void setCode(Code next) {
    if (fork == null) code = next;
    else fork.setCode(this, next);
  }

  /** Lets go of all code and profiles. No isolate may have the class. */
  synchronized void discardCode() {
    baseline = null;
    body = null;
    setCode(new Code.Unprepared(this));
  }

  public VmClass holder() {
    return holder;
  }

  /** The revision that has this method's code, pool and constants: the holder, or a later one. */
  public VmClass source() {
    return source;
  }

  /**
   * The position among all methods that the holder has ever declared. A replacement inherits it.
   */
  public int slot() {
    return slot;
  }

  /** The method that calls of this one reach: itself, unless it has been replaced. */
  public VmMethod latest() {
    return baseline instanceof Code.Forwarding ? holder.methodsBySlot()[slot] : this;
  }

  /** The code that has this method's own profile, whether or not it has been replaced. */
  public @Nullable Code ownBaseline() {
    return baseline instanceof Code.Forwarding ? formerBaseline : baseline;
  }

  /** Sends all later calls to the method that has taken this one's slot. */
  void supersede() {
    synchronized (this) {
      formerBaseline = baseline;
      baseline = code = new Code.Forwarding(this);
    }
    // Classes that are loaded from now on tell only the successor what they override.
    markOverridden();
  }

  /** The position in the source's file. */
  public int index() {
    return index;
  }

  /** Names this method in guest memory and in frames; see {@link ClassTable#method}. */
  public long id() {
    return id(source.id(), index);
  }

  public static long id(int classId, int index) {
    return (long) classId << INDEX_BITS | index;
  }

  public MethodInfo info() {
    return info;
  }

  public String name() {
    return info.name();
  }

  public String descriptor() {
    return info.descriptor();
  }

  public boolean is(String name, String descriptor) {
    return name().equals(name) && descriptor().equals(descriptor);
  }

  public int accessFlags() {
    return info.accessFlags();
  }

  public boolean isPublic() {
    return Modifier.isPublic(accessFlags());
  }

  public boolean isProtected() {
    return Modifier.isProtected(accessFlags());
  }

  public boolean isPrivate() {
    return Modifier.isPrivate(accessFlags());
  }

  public boolean isStatic() {
    return Modifier.isStatic(accessFlags());
  }

  public boolean isFinal() {
    return Modifier.isFinal(accessFlags());
  }

  public boolean isNative() {
    return Modifier.isNative(accessFlags());
  }

  public boolean isAbstract() {
    return Modifier.isAbstract(accessFlags());
  }

  public boolean isConstructor() {
    return name().equals("<init>");
  }

  /** Whether a call runs this very method whatever its receiver. */
  public boolean needsNoSelection() {
    return isStatic()
        || isPrivate()
        || isFinal()
        || isConstructor()
        || (holder.isFinal() && !isAbstract());
  }

  /** Whether the body is a lone {@code return}. */
  boolean isEmpty() {
    CodeAttribute attribute = info.code();
    return attribute != null
        && attribute.code().length == 1
        && attribute.code()[0] == (byte) Opcodes.RETURN;
  }

  /** JVMS 2.9.3. */
  public boolean isSignaturePolymorphic() {
    return isNative()
        && (accessFlags() & Opcodes.ACC_VARARGS) != 0
        && declaresPolymorphicMethods(holder.name());
  }

  public static boolean declaresPolymorphicMethods(String className) {
    return className.equals("java/lang/invoke/MethodHandle")
        || className.equals("java/lang/invoke/VarHandle");
  }

  /** Whether the method carries one of the JDK's internal annotations, and is entitled to. */
  public boolean hasJdkAnnotation(String descriptor) {
    return holder.origin().isPrivileged() && info.attributes().hasAnnotation(descriptor);
  }

  /** Whether stack traces leave out this method's frames. */
  public boolean isHidden() {
    if (hidden == null)
      hidden = holder.isHidden() || hasJdkAnnotation("Ljdk/internal/vm/annotation/Hidden;");
    return hidden;
  }

  public boolean isInliningForced() {
    if (inliningForced == null)
      inliningForced = hasJdkAnnotation("Ljdk/internal/vm/annotation/ForceInline;");
    return inliningForced;
  }

  public Signature signature() {
    Signature known = signature;
    return known != null ? known : parseSignature();
  }

  /** Apart, so that the host finds {@link #signature} small enough to inline. */
  private Signature parseSignature() {
    Signature parsed = new Signature(descriptor(), !isStatic());
    signature = parsed;
    return parsed;
  }

  /** The decoded bytecode. Only for a method that has some, in a class that has been verified. */
  public MethodBody body() {
    if (isVariant()) return original.body();
    MethodBody known = body;
    if (known == null)
      body = known = Decoder.decode(source.pool(), info, signature(), source.isOfImage());
    return known;
  }

  /** Only before the method has run. */
  public void setBody(MethodBody edited) {
    body = edited;
  }

  /** Makes compiled code current, for as long as none of the given methods is overridden. */
  public void install(Code compiled, Set<VmMethod> assumedFinal, BooleanSupplier stillWanted) {
    for (VmMethod each : assumedFinal) each.addDependent(this);
    synchronized (this) {
      for (VmMethod each : assumedFinal) if (each.overridden) return;
      if (latest() == this && stillWanted.getAsBoolean()) setCode(compiled);
    }
  }

  private synchronized void addDependent(VmMethod method) {
    if (dependents == null) dependents = Collections.newSetFromMap(new WeakHashMap<>());
    dependents.add(method);
  }

  public void markOverridden() {
    List<VmMethod> stale;
    synchronized (this) {
      overridden = true;
      stale = dependents == null ? List.of() : new ArrayList<>(dependents);
      dependents = null;
    }
    for (VmMethod each : stale) {
      synchronized (each) {
        if (each.baseline != null) each.setCode(each.baseline);
      }
    }
  }

  void markWhatItOverrides() {
    if (isStatic() || isPrivate() || isConstructor()) return;
    for (VmClass type = holder.superclass(); type != null; type = type.superclass()) {
      VmMethod inherited = type.declaredMethod(name(), descriptor());
      if (inherited != null && !inherited.overridden) inherited.markOverridden();
    }
  }

  /** As in HotSpot's messages: {@code int java.lang.String.indexOf(int)}. */
  @Override
  public String toString() {
    return Descriptors.javaSignature(holder.name(), name(), descriptor());
  }
}
