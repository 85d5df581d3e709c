package dev.belljar.vm.swap;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.classfile.MemberAttributes;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets reflection see a redefined class. The world must be stopped. */
final class ReflectionCaches {
  private static final List<String> CACHES =
      List.of(
          "genericInfo",
          "enumConstants",
          "enumConstantDirectory",
          "annotationType",
          "cachedConstructor");

  private ReflectionCaches() {}

  /** For a class that has changed, or has a supertype that has. */
  static void clear(GuestThread thread, VmClass type) {
    Handle mirror = thread.handle(Mirrors.existing(thread, type));
    if (mirror.isNull()) return;
    mirror.put("classRedefinedCount", mirror.getInt("classRedefinedCount") + 1);
    VmClass current = thread.overlays.current(type);
    if (current == type) return;
    mirror.put("modifiers", Mirrors.modifiers(current));
    for (String cache : CACHES) mirror.put(cache, 0);
  }

  /**
   * A reflected member holds its annotations as indices into its class's pool, and parses them when
   * it is first asked. Those that the guest has kept get the new ones.
   */
  static void renewAnnotations(GuestThread thread, VmClass type, ClassFile before) {
    Handle mirror = thread.handle(Mirrors.existing(thread, type));
    if (mirror.isNull()
        || mirror.getInt("reflectionData") == 0
        || thread.overlays.current(type).pool().startsWith(before.pool())
        || !hasAnnotatedMembers(before)) return;
    for (String kind : List.of("Method", "Constructor", "Field")) {
      for (Handle member :
          Instances.referringTo(
              thread, type, thread.jdkClass("java/lang/reflect/" + kind).field("clazz"))) {
        MemberAttributes attributes =
            attributesOf(thread, type, kind.equals("Field"), member.getInt("slot"));
        member.put("declaredAnnotations", 0);
        put(thread, member, "annotations", attributes == null ? null : attributes.annotations());
        if (!kind.equals("Field"))
          put(
              thread,
              member,
              "parameterAnnotations",
              attributes == null ? null : attributes.parameterAnnotations());
        if (kind.equals("Method"))
          put(
              thread,
              member,
              "annotationDefault",
              attributes == null ? null : attributes.annotationDefault());
      }
    }
  }

  /** A removed method or constructor gets the native accessor, which refuses to call it. */
  static void disableRemoved(GuestThread thread, VmClass type) {
    if (type.methods().length == type.methodsBySlot().length) return;
    disableRemoved(thread, type, "Method", "methodAccessor", "method");
    disableRemoved(thread, type, "Constructor", "constructorAccessor", "ctor");
  }

  private static void disableRemoved(
      GuestThread thread, VmClass type, String kind, String accessorField, String memberField) {
    VmField holder = thread.jdkClass("java/lang/reflect/" + kind).field("clazz");
    VmClass nativeAccessor =
        thread.jdkClass("jdk/internal/reflect/Direct" + kind + "HandleAccessor$NativeAccessor");
    for (Handle member : Instances.referringTo(thread, type, holder)) {
      if (attributesOf(thread, type, false, member.getInt("slot")) != null) continue;
      member.put(accessorField, 0);
      try {
        Handle accessor = thread.handle(Allocation.instance(thread, nativeAccessor));
        accessor.put(memberField, member);
        member.put(accessorField, accessor);
      } catch (GuestException outOfMemory) {
        // The JDK then looks the member up again, and fails in its own way.
        thread.takeException();
      }
    }
  }

  private static boolean hasAnnotatedMembers(ClassFile file) {
    return file.methods().stream()
            .map(MethodInfo::attributes)
            .anyMatch(
                each ->
                    each.annotations() != null
                        || each.parameterAnnotations() != null
                        || each.annotationDefault() != null)
        || file.fields().stream().anyMatch(field -> field.attributes().annotations() != null);
  }

  /** Null for a member that has been removed. */
  private static @Nullable MemberAttributes attributesOf(
      GuestThread thread, VmClass type, boolean isField, int slot) {
    if (isField) {
      for (VmField field : type.fields())
        if (field.slot() == slot && thread.overlays.declarationOf(field) instanceof FieldInfo info)
          return info.attributes();
    } else {
      for (VmMethod method : type.methods())
        if (method.slot() == slot) return thread.overlays.declarationOf(method).info().attributes();
    }
    return null;
  }

  private static void put(
      GuestThread thread, Handle member, String field, byte @Nullable [] bytes) {
    try {
      member.put(field, bytes == null ? 0 : Allocation.bytes(thread, bytes));
    } catch (GuestException outOfMemory) {
      // The swap has happened, and no annotations are better than wrong ones.
      thread.takeException();
      member.put(field, 0);
    }
  }
}
