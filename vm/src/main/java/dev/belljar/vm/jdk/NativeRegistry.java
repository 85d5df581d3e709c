package dev.belljar.vm.jdk;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.Signature;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.jdk.awt.AwtNatives;
import dev.belljar.vm.jdk.intrinsics.IntrinsicNatives;
import dev.belljar.vm.jdk.invoke.InvokeNatives;
import dev.belljar.vm.jdk.io.IoNatives;
import dev.belljar.vm.jdk.lang.LangNatives;
import dev.belljar.vm.jdk.loading.LoadingNatives;
import dev.belljar.vm.jdk.management.ManagementNatives;
import dev.belljar.vm.jdk.memory.MemoryNatives;
import dev.belljar.vm.jdk.misc.MiscNatives;
import dev.belljar.vm.jdk.net.NetNatives;
import dev.belljar.vm.jdk.nio.NioNatives;
import dev.belljar.vm.jdk.process.ProcessNatives;
import dev.belljar.vm.jdk.reflect.ReflectNatives;
import dev.belljar.vm.jdk.zip.ZipNatives;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.Frames;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Native} for a JDK method. A class's natives are indexed when it first runs. */
public final class NativeRegistry {
  private final Map<String, List<Class<?>>> providers = new HashMap<>();
  private final Map<String, Map<String, List<Method>>> indexed = new ConcurrentHashMap<>();

  public NativeRegistry() {
    // One line for each subpackage, which lists its own classes.
    register(IntrinsicNatives.CLASSES);
    register(LangNatives.CLASSES);
    register(MiscNatives.CLASSES);
    register(ManagementNatives.CLASSES);
    register(ReflectNatives.CLASSES);
    register(LoadingNatives.CLASSES);
    register(InvokeNatives.CLASSES);
    register(AwtNatives.CLASSES);
    register(MemoryNatives.classes());
    register(IoNatives.classes());
    register(NioNatives.classes());
    register(ZipNatives.classes());
    register(NetNatives.classes());
    register(ProcessNatives.classes());
  }

  private void register(List<Class<?>> classes) {
    for (Class<?> provider : classes) {
      for (String jdkClass : provider.getAnnotation(NativesOf.class).value()) {
        providers.computeIfAbsent(jdkClass, _ -> new ArrayList<>()).add(provider);
      }
    }
  }

  /** The internal names of the JDK classes that have natives here. */
  public Set<String> jdkClasses() {
    return Collections.unmodifiableSet(providers.keySet());
  }

  /** Null if the method should run its own bytecode. */
  public @Nullable Code codeFor(VmMethod method) {
    Method target = find(method);
    return target != null ? NativeBridge.create(method, target) : codeWithoutNative(method);
  }

  static @Nullable Code codeWithoutNative(VmMethod method) {
    return method.isNative() ? new Unbound(method) : null;
  }

  public @Nullable Method find(VmMethod method) {
    VmClass holder = method.holder();
    if (!holder.isOfImage() || !providers.containsKey(holder.name())) return null;
    Method best = null;
    for (Method candidate :
        indexed
            .computeIfAbsent(holder.name(), this::index)
            .getOrDefault(method.name(), List.of())) {
      if (fits(candidate, method) && (best == null || valueCount(candidate) > valueCount(best)))
        best = candidate;
    }
    return best;
  }

  private Map<String, List<Method>> index(String jdkClass) {
    Map<String, List<Method>> byName = new HashMap<>();
    for (Class<?> provider : providers.getOrDefault(jdkClass, List.of())) {
      for (Method each : provider.getDeclaredMethods()) {
        Native annotation = each.getAnnotation(Native.class);
        if (annotation == null) continue;
        for (String name :
            annotation.name().length == 0 ? new String[] {each.getName()} : annotation.name()) {
          byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(each);
        }
      }
    }
    return byName;
  }

  private static boolean fits(Method candidate, VmMethod method) {
    String descriptor = candidate.getAnnotation(Native.class).descriptor();
    if (!descriptor.isEmpty()) return descriptor.equals(method.descriptor());
    Signature signature = method.signature();
    int count = valueCount(candidate);
    // Bytecode is replaced only on a full match, lest a native's Java wrapper of the same name be.
    if (count > signature.count() || (count < signature.count() && !method.isNative()))
      return false;
    Class<?>[] types = candidate.getParameterTypes();
    for (int i = 0; i < count; i++)
      if (!carries(types[types.length - count + i], signature.argument(i))) return false;
    return carries(candidate.getReturnType(), signature.result());
  }

  private static int valueCount(Method candidate) {
    return candidate.getParameterCount() - (NativeBridge.takesThread(candidate) ? 1 : 0);
  }

  private static boolean carries(Class<?> type, Kind kind) {
    return Kind.of(type.descriptorString().charAt(0)) == kind
        || (type == int.class && kind == Kind.REFERENCE);
  }

  /**
   * Whether the method is one of those through which the JDK's C code sets itself up. We have none
   * to set up.
   */
  public static boolean initializesNativeCode(VmMethod method) {
    return method.holder().isOfImage()
        && method.isStatic()
        && (method.is("registerNatives", "()V")
            || (method.name().equals("initIDs") && method.descriptor().endsWith(")V")));
  }

  /** A native method with no implementation: a guest's own, or one that Belljar lacks. */
  private static final class Unbound extends Code {
    Unbound(VmMethod method) {
      super(method);
    }

    @Override
    public long enter(ThreadContext context, long fp) {
      if (initializesNativeCode(method)) return 0;
      GuestThread thread = (GuestThread) context;
      Raw.putLong(fp + Frames.NATIVE_SIZE - Frames.MARKER_SIZE, Frames.nativeMarker(method));
      try (var _ = thread.enterVm(fp + Frames.NATIVE_SIZE)) {
        String note = method.holder().isOfImage() ? " is not implemented in Belljar" : "";
        throw thread.raise("java/lang/UnsatisfiedLinkError", "'" + method + "'" + note);
      }
    }
  }
}
