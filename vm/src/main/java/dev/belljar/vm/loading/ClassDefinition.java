package dev.belljar.vm.loading;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.guest.Whereabouts;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.registry.ClassBytes;
import dev.belljar.vm.registry.ClassLease;
import dev.belljar.vm.registry.Definition;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.registry.Loaders;
import dev.belljar.vm.registry.Modules;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.runtime.Mirrors;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Derives classes from class files (JVMS 5.3.5), and charges them to the isolate's metaspace. */
public final class ClassDefinition {
  /** What a class costs beyond the size of its file; about what HotSpot's {@code Klass} does. */
  private static final int CLASS_OVERHEAD = 512;

  /** Why a class is defined, which decides how it is found and whether it is shared. */
  private record Role(
      boolean hidden,
      @Nullable String imageModule,
      @Nullable VmClass nestHost,
      int site,
      boolean mayShare) {
    static final Role NAMED = new Role(false, null, null, 0, true);
    static final Role SWAPPABLE = new Role(false, null, null, 0, false);
  }

  private ClassDefinition() {}

  /**
   * Defines a class that its loader can find by name.
   *
   * @param name the name that the file must have, if the caller knows it
   * @param source where the bytes came from, for the log
   */
  public static VmClass define(
      GuestThread thread,
      Handle loaderObject,
      @Nullable String name,
      byte[] bytes,
      Handle protectionDomain,
      @Nullable String source) {
    Loaders loaders = thread.isolate().loaders();
    Loader loader = loaders.of(loaderObject);
    try (var _ = ClassLoading.lockUnlessParallel(thread, loaderObject)) {
      Agents agents = Agents.of(thread);
      Agents.Subject subject = new Agents.Subject(loaderObject, name, null, protectionDomain);
      byte[] untransformed = agents.transform(thread, subject, bytes, false);
      byte[] transformed = agents.transform(thread, subject, untransformed, true);
      ClassFile file = parse(thread, transformed, name);
      if (name != null && !name.equals(file.name()))
        throw thread.raise(
            Exceptions.NO_CLASS_DEF_FOUND, name + " (wrong name: " + file.name() + ")");
      Supertypes supertypes = Supertypes.load(thread, loader, file, file.name());
      VmClass type = derive(thread, loader, file, supertypes, roleOf(thread, source));
      thread.handle(Mirrors.of(thread, type)).put("protectionDomain", protectionDomain);
      if (transformed != untransformed) agents.setUntransformed(thread, type, untransformed);
      VmClass existing = ClassLoading.findInitiated(thread, loader, type.name());
      if (existing == null) existing = loaders.record(loader, type);
      if (existing != type) {
        boolean duplicate = ClassLoading.findInitiated(thread, loader, type.name()) == existing;
        GuestException refusal =
            duplicate
                ? duplicate(thread, loader, type)
                : Constraints.violatedByLoading(thread, loader, type, existing);
        loaders.setWeak(type, true);
        throw refusal;
      }
      thread.guards.add(type.presence());
      announce(thread, type, source);
      return type;
    }
  }

  /**
   * What a developer edits lies in a folder or in the first jar of the class path. Other jars are
   * libraries.
   */
  private static Role roleOf(GuestThread thread, @Nullable String source) {
    IsolateOptions options = thread.isolate().options();
    if (!options.restartable()) return Role.NAMED;
    if (source == null) return Role.SWAPPABLE;
    String first = options.properties().getOrDefault("java.class.path", "").split(":", -1)[0];
    boolean isLibrary =
        source.endsWith(".jar")
            && !source.endsWith("/" + first.substring(first.lastIndexOf('/') + 1));
    return source.startsWith("file:") && !isLibrary ? Role.SWAPPABLE : Role.NAMED;
  }

  /**
   * Defines a hidden class beside a lookup class.
   *
   * @param nestHost the nest to join, or null to start one
   * @param weak whether it may be unloaded before its loader
   */
  public static VmClass defineHidden(
      GuestThread thread,
      Handle loaderObject,
      ClassFile file,
      @Nullable VmClass nestHost,
      boolean weak) {
    VmClass type =
        defineHidden(thread, loaderObject, file, new Role(true, null, nestHost, 0, true));
    thread.guards.add(type.presence());
    thread.isolate().loaders().setWeak(type, weak);
    return type;
  }

  /** Defines a hidden class that no other isolate gets, so that the caller may supply its code. */
  public static VmClass definePrivate(GuestThread thread, Handle loaderObject, ClassFile file) {
    return defineHidden(thread, loaderObject, file, new Role(true, null, null, 0, false));
  }

  private static VmClass defineHidden(
      GuestThread thread, Handle loaderObject, ClassFile file, Role role) {
    Loader loader = thread.isolate().loaders().of(loaderObject);
    VmClass type = derive(thread, loader, file, Supertypes.load(thread, loader, file, null), role);
    VmClass nestHost = role.nestHost();
    if (nestHost != null) type.setNestHost(nestHost);
    announce(thread, type, nestHost != null ? nestHost.binaryName() : "__JVM_LookupDefineClass__");
    // The caller's handle to the mirror is all that keeps a weak class alive.
    thread.handle(Mirrors.of(thread, type));
    return type;
  }

  /**
   * Defines a hidden class that the VM has spun for a caller. It has the image's rights and the
   * caller's lifetime.
   */
  public static VmClass defineTrusted(
      GuestThread thread, VmClass caller, int site, ClassFile file) {
    if (caller.isOfImage()) return thread.engine().image().define(file, true, Modules.JAVA_BASE);
    VmClass type =
        create(
            thread,
            ClassLoading.loaderOf(thread, caller),
            file,
            new Supertypes(thread.known().object, List.of()),
            new Role(true, Modules.JAVA_BASE, null, site, true));
    type.markVerified();
    return type;
  }

  /**
   * Defines a hidden class that the VM has spun for a caller. It joins the caller's nest, and is
   * not verified.
   */
  public static VmClass defineNestmate(
      GuestThread thread, VmClass caller, int site, ClassFile file, VmClass nestHost) {
    if (caller.isOfImage()) {
      VmClass type =
          thread
              .engine()
              .image()
              .define(file, true, Objects.requireNonNull(caller.origin().imageModule()));
      type.setNestHost(nestHost);
      return type;
    }
    VmClass type =
        defineHidden(
            thread,
            thread.handle(thread.isolate().loaders().objectOf(caller.loaderId())),
            file,
            new Role(true, null, nestHost, site, true));
    Handle domain = thread.handle(Mirrors.of(thread, caller)).getObject("protectionDomain");
    thread.handle(Mirrors.of(thread, type)).put("protectionDomain", domain);
    for (VmClass each : type.interfaces()) thread.engine().linker().link(thread, each);
    Constraints.imposeForOverrides(thread, type);
    type.markVerified();
    return type;
  }

  /**
   * Lays out a new version of a class, and charges for it. It is not yet checked.
   *
   * @param supertypes null if they stay the same
   */
  public static VmClass defineRevision(
      GuestThread thread, VmClass subject, ClassFile file, @Nullable Supertypes supertypes) {
    long cost = costOf(file);
    thread.isolate().collector().metaspace().reserve(thread, cost, false);
    VmClass revision =
        supertypes == null
            ? thread.classes.defineRevision(
                subject, file, subject.superclass(), subject.interfaces())
            : thread.classes.defineRevision(
                subject, file, supertypes.superclass(), supertypes.interfaces());
    thread.isolate().loaders().addDefinition(revision, cost);
    return revision;
  }

  public static ClassFile parse(GuestThread thread, byte[] bytes, @Nullable String name) {
    Prices.spendOnBytes(thread, bytes.length);
    ClassFile parsed = thread.engine().classCache().findParsed(bytes);
    // A minor version may stand for preview features, which this isolate may not have.
    if (parsed != null && (parsed.minorVersion() == 0 || parsed.majorVersion() < Opcodes.V12))
      return parsed;
    try {
      return ClassFileParser.parse(bytes, name, thread.isolate().options().enablePreview());
    } catch (LinkageFailure failure) {
      throw thread.raise(failure);
    }
  }

  private static VmClass derive(
      GuestThread thread, Loader loader, ClassFile file, Supertypes supertypes, Role role) {
    VmClass type = create(thread, loader, file, supertypes, role);
    try {
      Supertypes.check(thread, type);
      return type;
    } catch (GuestException e) {
      // Nothing refers to it, so the next full collection reclaims it.
      thread.isolate().loaders().setWeak(type, true);
      throw e;
    }
  }

  /**
   * Code takes more room decoded and profiled than in the file, and more yet if its frames are
   * large.
   */
  private static long costOf(ClassFile file) {
    long cost = (long) file.bytes().length + CLASS_OVERHEAD;
    for (MethodInfo method : file.methods()) {
      CodeAttribute code = method.code();
      if (code != null)
        cost += code.codeLength() * (4L + (code.maxLocals() + code.maxStack()) / 16);
    }
    return cost;
  }

  /** The isolate is charged the same whether or not the class is cached, so it cannot tell. */
  private static VmClass create(
      GuestThread thread, Loader loader, ClassFile file, Supertypes supertypes, Role role) {
    long cost = costOf(file);
    thread
        .isolate()
        .collector()
        .metaspace()
        .reserve(thread, cost, role.hidden() || !loader.isBuiltIn());
    try {
      ClassLease lease = thread.isolate().registry().lease();
      VmClass type =
          role.mayShare() && lease.shares()
              ? lease.acquire(definitionOf(thread, loader, file, supertypes, role), file, cost)
              : null;
      if (type != null) thread.classes.add(type);
      else
        type =
            thread.classes.define(
                file,
                role.hidden(),
                loader.id(),
                role.imageModule(),
                supertypes.superclass(),
                supertypes.interfaces());
      thread.isolate().loaders().addDefinition(type, cost);
      return type;
    } catch (LinkageFailure failure) {
      throw thread.raise(failure);
    }
  }

  private static Definition definitionOf(
      GuestThread thread, Loader loader, ClassFile file, Supertypes supertypes, Role role) {
    return new Definition(
        new ClassBytes(file.bytes()),
        file.name(),
        role.hidden(),
        loader.id(),
        role.imageModule(),
        thread.isolate().modules().holding(loader, VmClass.packageOf(file.name())) != null,
        supertypes.superclass(),
        supertypes.interfaces(),
        role.nestHost(),
        role.site());
  }

  private static void announce(GuestThread thread, VmClass type, @Nullable String source) {
    for (IsolateListener each : thread.isolate().listeners()) each.loaded(thread, type, source);
  }

  private static GuestException duplicate(GuestThread thread, Loader loader, VmClass type) {
    return thread.raise(
        Constraints.LINKAGE_ERROR,
        "loader "
            + Whereabouts.loaderName(thread, loader.id())
            + " attempted duplicate "
            + Whereabouts.kindOf(type)
            + " definition for "
            + type
            + ". ("
            + Whereabouts.withParentLoader(thread, type)
            + ")");
  }
}
