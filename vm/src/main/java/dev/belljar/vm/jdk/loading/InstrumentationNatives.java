package dev.belljar.vm.jdk.loading;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.Members;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.loading.Agents;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Loader;
import dev.belljar.vm.runtime.Mirrors;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Starts Java agents, and answers their {@code Instrumentation}. No class can be changed once it is
 * defined, and the JDK's own checks refuse that on the strength of what is reported here.
 */
@NativesOf(InstrumentationNatives.IMPLEMENTATION)
public final class InstrumentationNatives {
  static final String IMPLEMENTATION = "sun/instrument/InstrumentationImpl";

  private static final String UNSUPPORTED = "java/lang/UnsupportedOperationException";
  private static final String NO_BOOT_CLASS_PATH = "Belljar cannot extend the boot class path";

  private InstrumentationNatives() {}

  /** Does what {@code -javaagent} asks for. What {@code premain} throws is passed on. */
  public static void startAgent(GuestThread thread, String jar, @Nullable String options) {
    try (var _ = thread.scope()) {
      Calls.jdkStatic(
          thread,
          "jdk/internal/module/Modules",
          "loadModule",
          "(Ljava/lang/String;)Ljava/lang/Module;",
          "java.instrument");
      start(thread, jar, "Premain-Class", "loadClassAndCallPremain", options);
    }
  }

  @Native
  static void loadAgent0(GuestThread thread, String jar) {
    start(thread, jar, "Launcher-Agent-Class", "loadClassAndCallAgentmain", "");
  }

  private static void start(
      GuestThread thread, String jar, String attribute, String entry, @Nullable String options) {
    // The guest reads the jar, so its grants and limits apply.
    Handle file = Calls.construct(thread, "java/util/jar/JarFile", "(Ljava/lang/String;)V", jar);
    Handle manifest = file.callObject("getManifest", "()Ljava/util/jar/Manifest;");
    file.call("close", "()V");
    String className = valueOf(manifest, attribute);
    if (className == null)
      throw thread.raise(
          Exceptions.ILLEGAL_ARGUMENT, jar + " has no " + attribute + " in its manifest");
    if (valueOf(manifest, "Boot-Class-Path") != null)
      throw thread.raise(UNSUPPORTED, jar + " has a Boot-Class-Path, but " + NO_BOOT_CLASS_PATH);
    appendToClassPath(thread, jar);
    // It gets no native pointer, and neither redefinition nor prefixes for natives, nor a warning.
    Handle instrumentation =
        Calls.construct(thread, IMPLEMENTATION, "(JZZZ)V", 0L, false, false, false);
    Agents.of(thread).add(thread, instrumentation);
    instrumentation.call(
        entry, "(Ljava/lang/String;Ljava/lang/String;)V", className.strip(), options);
  }

  private static @Nullable String valueOf(Handle manifest, String attribute) {
    if (manifest.isNull()) return null;
    Handle value =
        manifest
            .callObject("getMainAttributes", "()Ljava/util/jar/Attributes;")
            .callObject("getValue", "(Ljava/lang/String;)Ljava/lang/String;", attribute);
    return value.isNull() ? null : value.string();
  }

  private static void appendToClassPath(GuestThread thread, String jar) {
    String method = "appendToClassPathForInstrumentation";
    String descriptor = "(Ljava/lang/String;)V";
    Handle loader =
        thread.handle(
            (int)
                Calls.jdkStatic(
                    thread,
                    "java/lang/ClassLoader",
                    "getSystemClassLoader",
                    "()Ljava/lang/ClassLoader;"));
    VmMethod append = Members.findMethod(loader.type(), method, descriptor);
    if (append == null || append.isStatic())
      throw thread.raise(UNSUPPORTED, loader.type() + " has no method " + method);
    Calls.exact(thread, append, loader, jar);
  }

  @Native
  static void appendToClassLoaderSearch0(
      GuestThread thread, Handle self, long agent, String jar, boolean bootLoader) {
    if (bootLoader) throw thread.raise(UNSUPPORTED, NO_BOOT_CLASS_PATH);
    appendToClassPath(thread, jar);
  }

  @Native
  static void setHasTransformers(GuestThread thread, Handle self, long agent, boolean has) {
    Agents.of(thread).setHasTransformers(self, has);
  }

  @Native(name = {"isRetransformClassesSupported0", "isModifiableClass0"})
  static boolean canChangeDefinedClasses() {
    return false;
  }

  @Native
  static Handle getAllLoadedClasses0(GuestThread thread) {
    return mirrorsOf(thread, loadedClasses(thread));
  }

  @Native
  static Handle getInitiatedClasses0(GuestThread thread, Handle self, long agent, Handle object) {
    Loader loader = thread.isolate().loaders().of(object);
    Set<VmClass> classes = new LinkedHashSet<>(loader.recordedClasses());
    for (VmClass type : loadedClasses(thread)) {
      VmClass element = type.isArray() ? type.elementType() : type;
      if (element.isPrimitive()
          || classes.contains(element)
          || (element.loaderId() == loader.id() && !element.isHidden())) classes.add(type);
    }
    return mirrorsOf(thread, List.copyOf(classes));
  }

  /** The JDK's classes count only if this isolate has used them, whatever the engine has loaded. */
  private static List<VmClass> loadedClasses(GuestThread thread) {
    List<VmClass> classes = ModuleNatives.mirroredClasses(thread);
    classes.removeIf(VmClass::isPrimitive);
    return classes;
  }

  private static Handle mirrorsOf(GuestThread thread, List<VmClass> classes) {
    // Making the array may collect, which must not unload any of them.
    for (VmClass type : classes) thread.handle(Mirrors.existing(thread, type));
    return Mirrors.arrayOf(thread, classes);
  }

  @Native
  static long getObjectSize0(GuestThread thread, Handle self, long agent, Handle object) {
    VmClass type = object.type();
    if (type.isArray()) return Layout.arraySize(object.length(), type.elementShift());
    return type == thread.jdkClass("java/lang/Class")
        ? thread.memory.getInt(object.address() + Layout.MIRROR_SIZE)
        : type.instanceSize();
  }
}
