package dev.belljar.vm.loading;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.clues.Clues;
import dev.belljar.vm.registry.ImageClasses;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Monitors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Loads classes by name through a class's loader (JVMS 5.3). Names are in internal form. */
public final class ClassLoading {
  public static final String CLASS_NOT_FOUND = "java/lang/ClassNotFoundException";
  private static final int MAX_DIMENSIONS = 255;

  private ClassLoading() {}

  /** Whether a class is the image's, or was spun by the VM to work with its internals. */
  public static boolean isTrusted(VmClass type) {
    return type.origin().imageModule() != null;
  }

  /**
   * The class, interface or array class that a name means to this class, or {@code
   * NoClassDefFoundError}.
   */
  public static VmClass resolve(GuestThread thread, VmClass from, String name) {
    if (!isTrusted(from)) return resolve(thread, loaderOf(thread, from), name);
    VmClass type = findLoaded(thread, from, name);
    if (type == null) throw notFound(thread, loaderOf(thread, from), name);
    return type;
  }

  /** As {@link #resolve}, for a field descriptor or "V". */
  public static VmClass resolveDescriptor(GuestThread thread, VmClass from, String descriptor) {
    Kind kind = Kind.of(descriptor.charAt(0));
    if (kind != Kind.REFERENCE) return thread.engine().image().primitive(kind);
    return resolve(
        thread,
        from,
        descriptor.charAt(0) == '['
            ? descriptor
            : descriptor.substring(1, descriptor.length() - 1));
  }

  static VmClass resolve(GuestThread thread, Loader loader, String name) {
    VmClass type;
    try {
      type = load(thread, loader, name);
    } catch (GuestException e) {
      if (!Exceptions.isPending(thread, CLASS_NOT_FOUND)) throw e;
      throw Exceptions.withCause(
          thread, Exceptions.NO_CLASS_DEF_FOUND, name, thread.handle(thread.takeException()));
    }
    if (type == null) throw notFound(thread, loader, name);
    return type;
  }

  /** Tells the listeners, until the region is closed, for which class another is being loaded. */
  static Region needing(GuestThread thread, String name, IsolateListener.Need need, String by) {
    Region all = Region.NONE;
    for (IsolateListener each : thread.isolate().listeners())
      all = Region.nest(all, each.needs(thread, name, need, by));
    return all;
  }

  private static GuestException notFound(GuestThread thread, Loader loader, String name) {
    return Clues.attach(
        thread,
        thread.raise(Exceptions.NO_CLASS_DEF_FOUND, name),
        new Clue.MissingClass(name, loader));
  }

  /**
   * What {@link #resolve} would return, if that is settled already. The guest cannot tell that it
   * was asked.
   */
  public static @Nullable VmClass findLoaded(GuestThread thread, VmClass from, String name) {
    if (name.startsWith("["))
      return arrayClass(thread, name, element -> findLoaded(thread, from, element));
    if (isTrusted(from)) return thread.engine().image().find(name);
    Loader loader = loaderOf(thread, from);
    VmClass type = loader.recorded(name);
    return type != null || !loader.isBuiltIn() ? type : imageClass(thread, loader, name);
  }

  /** What {@code ClassLoader.findLoadedClass} reports. */
  public static @Nullable VmClass findInitiated(GuestThread thread, Loader loader, String name) {
    if (name.startsWith("["))
      return arrayClass(thread, name, element -> findInitiated(thread, loader, element));
    VmClass type = loader.recorded(name);
    if (type != null || !loader.isBuiltIn()) return type;
    type = imageClass(thread, loader, name);
    return type != null && type.loaderId() == loader.id() ? type : null;
  }

  /** Returns null if the loader gives no class of this name. What it throws is passed on. */
  public static @Nullable VmClass load(GuestThread thread, Loader loader, String name) {
    if (name.startsWith("["))
      return arrayClass(thread, name, element -> load(thread, loader, element));
    VmClass type = loader.recorded(name);
    if (type != null) return type;
    try (var _ = thread.scope()) {
      // The JDK's loaders delegate in a known way, so the image's classes need no guest code.
      type = loader.isBuiltIn() ? imageClass(thread, loader, name) : null;
      if (type != null)
        return type.loaderId() == loader.id() ? type : recordInitiated(thread, loader, type);
      return loader.id() == Origin.BOOT_LOADER
          ? BootClassPath.of(thread).load(thread, loader, name)
          : askLoader(thread, loader, name);
    }
  }

  private static @Nullable VmClass askLoader(GuestThread thread, Loader loader, String name) {
    Handle object = thread.handle(thread.isolate().loaders().objectOf(loader.id()));
    try (var _ = lockUnlessParallel(thread, object)) {
      VmClass type = loader.recorded(name);
      if (type != null) return type;
      Circularity circularity = Circularity.of(thread);
      circularity.checkDefinitionUnderWay(thread, loader, name);
      try (var _ =
          isParallelCapable(object) ? Region.NONE : circularity.loading(thread, loader, name)) {
        Handle mirror =
            object.callObject(
                "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", name.replace('/', '.'));
        if (mirror.isNull()) return null;
        type = Mirrors.classOf(thread, mirror.ref());
        return type.hasFile() && type.name().equals(name)
            ? recordInitiated(thread, loader, type)
            : null;
      } catch (GuestException e) {
        if (!Exceptions.isPending(thread, CLASS_NOT_FOUND)) throw e;
        throw Clues.attach(thread, e, new Clue.MissingClass(name, loader));
      }
    }
  }

  /** For array classes that a guest asks for, and that there may be no room for. */
  public static VmClass arrayOf(GuestThread thread, VmClass component) {
    try {
      return thread.classes.arrayOf(component);
    } catch (LinkageFailure failure) {
      throw thread.raise(failure);
    }
  }

  private static VmClass recordInitiated(GuestThread thread, Loader loader, VmClass type) {
    if (loader.recorded(type.name()) == type) return type;

    thread.isolate().collector().metaspace().chargeForRecord(thread, loader);
    VmClass required = thread.isolate().loaders().record(loader, type);
    if (required != type) throw Constraints.violatedByLoading(thread, loader, type, required);
    return type;
  }

  /** A class of the image that this built-in loader or one of its ancestors defines. */
  private static @Nullable VmClass imageClass(GuestThread thread, Loader loader, String name) {
    ImageClasses image = thread.engine().image();
    String module = image.files().moduleOf(VmClass.packageOf(name));
    if (module == null
        || !thread.isolate().modules().isAvailable(module)
        || ImageClasses.loaderOf(module) > loader.id()) return null;
    return image.find(name);
  }

  /** Null if the name is malformed, or the function gives no element class. */
  private static @Nullable VmClass arrayClass(
      GuestThread thread, String name, Function<String, @Nullable VmClass> elements) {
    int dimensions = name.lastIndexOf('[') + 1;
    String element = name.substring(dimensions);
    if (dimensions > MAX_DIMENSIONS || !name.startsWith("[".repeat(dimensions))) return null;
    VmClass type = null;
    if (element.length() == 1 && "ZBCSIFJD".contains(element))
      type = thread.engine().image().primitive(Kind.of(element.charAt(0)));
    else if (element.length() > 2 && element.startsWith("L") && element.endsWith(";"))
      type = elements.apply(element.substring(1, element.length() - 1));
    for (int i = 0; type != null && i < dimensions; i++) type = arrayOf(thread, type);
    return type;
  }

  public static Loader loaderOf(GuestThread thread, VmClass type) {
    return thread.isolate().loaders().get(type.loaderId());
  }

  /** The VM holds the lock of a loader that is not parallel capable while it loads or defines. */
  static Region lockUnlessParallel(GuestThread thread, Handle loader) {
    return isParallelCapable(loader) ? Region.NONE : Monitors.holding(thread, loader);
  }

  private static boolean isParallelCapable(Handle loader) {
    return loader.isNull() || loader.getInt("parallelLockMap") != 0;
  }
}
