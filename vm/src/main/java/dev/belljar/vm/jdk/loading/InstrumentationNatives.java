package dev.belljar.vm.jdk.loading;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.loading.Agents;
import dev.belljar.vm.loading.BootClassPath;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.swap.Instrumenting;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers an agent's {@code Instrumentation}. */
@NativesOf(InstrumentationNatives.IMPLEMENTATION)
final class InstrumentationNatives {
  static final String IMPLEMENTATION = "sun/instrument/InstrumentationImpl";

  private InstrumentationNatives() {}

  @Native
  static void loadAgent0(GuestThread thread, String jar) {
    AgentJar.read(thread, jar, "Launcher-Agent-Class").start("loadClassAndCallAgentmain", "");
  }

  @Native
  static void appendToClassLoaderSearch0(
      GuestThread thread, Handle self, long agent, String jar, boolean bootLoader) {
    if (bootLoader) BootClassPath.of(thread).append(thread, jar);
    else AgentJar.appendToClassPath(thread, jar);
  }

  @Native
  static void setHasTransformers(GuestThread thread, Handle self, long agent, boolean has) {
    Agents.of(thread).get(thread, self).hasTransformers = has;
  }

  @Native
  static void setHasRetransformableTransformers(
      GuestThread thread, Handle self, long agent, boolean has) {
    Agents.of(thread).get(thread, self).hasRetransformers = has;
  }

  @Native
  static boolean isRetransformClassesSupported0(GuestThread thread, Handle self) {
    return Agents.of(thread).get(thread, self).canRetransform;
  }

  /** Prefixes steer the binding of a guest's native methods, and no such method is ever bound. */
  @Native
  static void setNativeMethodPrefixes() {}

  @Native
  static boolean isModifiableClass0(GuestThread thread, Handle self, long agent, VmClass type) {
    return Instrumenting.isModifiable(type);
  }

  @Native
  static void retransformClasses0(GuestThread thread, Handle self, long agent, Handle mirrors) {
    Map<VmClass, byte @Nullable []> classes = new LinkedHashMap<>();
    for (int i = 0; i < mirrors.length(); i++)
      classes.put(Mirrors.classOf(thread, mirrors.objectElement(i).nonNull()), null);
    Instrumenting.redefine(thread, classes);
  }

  @Native
  static void redefineClasses0(GuestThread thread, Handle self, long agent, Handle definitions) {
    Map<VmClass, byte @Nullable []> classes = new LinkedHashMap<>();
    long size = 0;
    for (int i = 0; i < definitions.length(); i++) {
      Handle definition = definitions.objectElement(i);
      Handle bytes = definition.getObject("mClassFile");
      size += bytes.length();
      thread.isolate().collector().metaspace().checkCopy(thread, size);
      classes.put(Mirrors.classOf(thread, definition.getObject("mClass").nonNull()), bytes.bytes());
    }
    Instrumenting.redefine(thread, classes);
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
    classes.removeIf(type -> type.isPrimitive() || type.isRevision());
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
