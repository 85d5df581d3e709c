package dev.belljar.vm.linker;

import dev.belljar.vm.classes.Guard;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.Sharing;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.loading.Constraints;
import dev.belljar.vm.registry.GuardTable;
import dev.belljar.vm.registry.Modules;
import dev.belljar.vm.runtime.GuestThread;
import java.lang.reflect.Modifier;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rules for what shared code may rely on. One isolate has resolved a reference, and the code
 * keeps the result. The rules name the {@link Guard} under which any other isolate would get the
 * same result, with no loader asked and no check that could fail.
 */
public final class SharedLinks {
  /** The askers of a {@link GuardTable.Fact} that holds for one reference alone. */
  private record PoolEntry(VmClass from, int index) {}

  private SharedLinks() {}

  /**
   * The guard for what a pool entry has resolved to in this isolate. Null if no shared code may
   * keep it.
   *
   * @param link a class, a field or a {@link CallTarget}
   */
  public static @Nullable Guard guardOf(GuestThread thread, VmClass from, int index, Object link) {
    if (link instanceof VmClass type) return ofClass(thread, from, index, type);
    if (from.pool().tag(index) == ConstantPool.INVOKE_DYNAMIC) {
      // A spun class is present only where its site has been linked to it. Any other site keeps
      // its target in each isolate's own mirror.
      if (!(link instanceof CallTarget.Direct(VmMethod spun, var _))) return Guard.ALWAYS;
      return spun.holder().sharing() == Sharing.PRIVATE ? null : spun.holder().presence();
    }
    VmClass owner = Resolver.ownerOf(thread, from, index);
    if (owner.sharing() == Sharing.PRIVATE) return null;
    // The owner decides which member a name means, but two checks depend on more than that.
    if (!ClassLoading.isTrusted(from) && needsChecksOfItsOwn(thread, from, index))
      return use(thread, from, index, new PoolEntry(from, index), owner);
    return ofClass(thread, from, from.pool().memberClassIndex(index), owner);
  }

  private static @Nullable Guard ofClass(
      GuestThread thread, VmClass from, int index, VmClass linked) {
    if (linked.sharing() == Sharing.PRIVATE) return null;
    VmClass type = linked.elementType();
    if (isCertain(thread, from, type)) return Guard.ALWAYS;
    if (isNeighbour(thread, from, type)) return type.presence();
    // Access depends on the asker's module, and a named module is known by any of its packages.
    boolean isNamed = thread.isolate().modules().of(from) != null;
    return use(thread, from, index, isNamed ? from.packageName() : "", type);
  }

  private static Guard use(
      GuestThread thread, VmClass from, int index, Object askers, VmClass target) {
    GuardTable.Fact fact = new GuardTable.Fact(from.loaderId(), askers, target.elementType());
    return thread.engine().classCache().guards().use(from, index, fact);
  }

  /** Whether every isolate that has the first class resolves the name of the second to it. */
  public static boolean isCertain(GuestThread thread, VmClass from, VmClass type) {
    if (type == from || type.isPrimitive()) return true;
    if (ClassLoading.isTrusted(from)) return type.isOfImage();
    if (isNeighbour(thread, from, type)) return from.isSubtypeOf(type) || from.nestHost() == type;
    // The JDK's loaders find java.base without running any code, and it exports all of "java/".
    Modules modules = thread.isolate().modules();
    if (!type.sharing().isPermanent() || !Modules.JAVA_BASE.equals(modules.nameOf(type)))
      return false;
    return Modules.JAVA_BASE.equals(modules.nameOf(from))
        || (from.loaderId() <= Origin.APP_LOADER
            && type.isOfImage()
            && type.name().startsWith("java/"));
  }

  /** Whether the second class is the first's to use as soon as their loader has defined it. */
  private static boolean isNeighbour(GuestThread thread, VmClass from, VmClass type) {
    if (type.sharing() != Sharing.CACHED || type.loaderId() != from.loaderId()) return false;
    Modules modules = thread.isolate().modules();
    return from.isInSameRuntimePackage(type)
        || (modules.of(from) == null && modules.of(type) == null);
  }

  /** Whether resolving a member imposes loader constraints, or has to load a nest host. */
  private static boolean needsChecksOfItsOwn(GuestThread thread, VmClass from, int index) {
    Object member = Objects.requireNonNull(Links.peek(thread, from, index));
    VmClass holder =
        member instanceof VmField field ? field.holder() : ((VmMethod) member).holder();
    int flags =
        member instanceof VmField field ? field.accessFlags() : ((VmMethod) member).accessFlags();
    if (Constraints.mayArise(from, holder, from.pool().memberDescriptor(index))) return true;
    // Only a class that the VM has spun counts as verified everywhere. Its nest is settled by then.
    if (!Modifier.isPrivate(flags) || holder == from || from.isVerified()) return false;
    VmClass host = Nests.hostOf(thread, from);
    return host != from && host != holder;
  }

  /**
   * Whether a method's profile and code may hold on to a class that they merely came across. Shared
   * code tests the class's presence. Code that one isolate owns does not, so the class must stay
   * loaded for as long as the method's own does.
   */
  public static boolean mayRemember(GuestThread thread, VmMethod method, VmClass type) {
    if (!thread.isolate().owns(method)) return type.sharing() != Sharing.PRIVATE;
    return staysLoadedWith(thread, method.holder(), type);
  }

  public static boolean staysLoadedWith(GuestThread thread, VmClass from, VmClass type) {
    return type == from
        || ((type.loaderId() <= Origin.APP_LOADER || type.loaderId() == from.loaderId())
            && !thread.isolate().loaders().isWeak(type.elementType()));
  }
}
