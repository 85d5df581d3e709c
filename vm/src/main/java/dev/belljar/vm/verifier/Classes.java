package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.verifier.ClassHierarchy.LoadedClass;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The questions that need classes loaded. Each class is asked of the runtime once, and late. */
final class Classes {
  private final ClassHierarchy hierarchy;
  private final ConstantPool pool;
  private final Types types;
  private final Budget budget;
  private final Map<Type, LoadedClass> loaded = new HashMap<>();
  private final Map<LoadedClass, Type> unnamed = new HashMap<>();
  private final Set<Type> superclasses = new HashSet<>();

  /** The names of classes that were reached through others, and not through the current loader. */
  private final Set<Type> met = new HashSet<>();

  Classes(ClassHierarchy hierarchy, ConstantPool pool, Types types, Budget budget) {
    this.hierarchy = hierarchy;
    this.pool = pool;
    this.types = types;
    this.budget = budget;
    loaded.put(types.current, hierarchy.current());
    for (LoadedClass each = hierarchy.current().superclass();
        each != null;
        each = each.superclass()) {
      superclasses.add(types.named(each.name()));
    }
    met.addAll(superclasses);
  }

  LoadedClass load(Type type) {
    LoadedClass known = loaded.get(type);
    if (known == null) {
      known = hierarchy.load(type.name);
      loaded.put(type, known);
    }
    return known;
  }

  /**
   * Notes that old code names a type. If a class of that name has been met already, HotSpot asks
   * the loader whether it means the same one, and loaders can see that.
   */
  Type mention(Type type) {
    Type element = type;
    while (element.isArray()) {
      budget.spend(8);
      element = types.componentOf(element);
    }
    if (met.contains(element)) {
      load(element);
    }
    return type;
  }

  boolean isInterface(Type type) {
    return Modifier.isInterface(load(type).classFile().accessFlags());
  }

  /** Loads the supposed superclass first. */
  boolean isSubclass(Type type, Type superclass) {
    LoadedClass wanted = load(superclass);
    return isSubclass(load(type), wanted);
  }

  private boolean isSubclass(LoadedClass subclass, LoadedClass wanted) {
    for (LoadedClass each = subclass; each != null; each = each.superclass()) {
      budget.spend(1);
      if (each.equals(wanted)) {
        return true;
      }
    }
    return false;
  }

  Type commonSuperclass(Type one, Type other) {
    LoadedClass common = load(one);
    LoadedClass second = load(other);
    while (common != null && !isSubclass(second, common)) {
      common = common.superclass();
    }
    if (common == null || common.superclass() == null) {
      return types.object;
    }
    boolean mentioned = types.isKnown(common.name());
    Type named = types.named(common.name());
    met.add(named);
    if (mentioned && !namesSuperclass(named) && !unnamed.containsKey(common)) {
      load(named);
    }
    if (common.equals(loaded.get(named))) {
      return named;
    }
    // The current loader might resolve that name to another class, so the name cannot stand for it.
    Type type = unnamed.get(common);
    if (type == null) {
      type = new Type(Type.Kind.CLASS, common.name(), -1);
      unnamed.put(common, type);
      loaded.put(type, common);
    }
    return type;
  }

  /** Whether a name is that of one of the current class's superclasses. Loads nothing. */
  boolean namesSuperclass(Type type) {
    return superclasses.contains(type);
  }

  boolean namesDirectSuperclass(Type type) {
    return type.name.equals(hierarchy.current().classFile().superName());
  }

  boolean namesDirectInterface(Type type) {
    List<String> interfaces = hierarchy.current().classFile().interfaces();
    budget.spend(interfaces.size());
    return interfaces.contains(type.name);
  }

  /** Whether a field reference names a field that the current class declares itself. */
  boolean isOwnField(int memberIndex) {
    return types.holderOf(memberIndex) == types.current
        && declaredFlags(hierarchy.current(), memberIndex) >= 0;
  }

  /**
   * Whether a reference leads to a protected member of a superclass in another package, which the
   * current class may use only on its own instances (JVMS 4.10.1.8).
   */
  boolean isInheritedProtected(int memberIndex) {
    Type holder = types.holderOf(memberIndex);
    if (!namesSuperclass(holder) || !isSubclass(types.current, holder)) {
      return false;
    }
    for (LoadedClass each = load(holder); each != null; each = each.superclass()) {
      int flags = declaredFlags(each, memberIndex);
      if (flags >= 0) {
        return Modifier.isProtected(flags) && !hierarchy.isInCurrentPackage(each);
      }
    }
    return false;
  }

  /** The flags of the member if the class declares it, and otherwise -1. */
  private int declaredFlags(LoadedClass holder, int memberIndex) {
    String name = pool.memberName(memberIndex);
    String descriptor = pool.memberDescriptor(memberIndex);
    ClassFile file = holder.classFile();
    budget.spend(
        (file.fields().size() + file.methods().size())
            * (1 + (name.length() + descriptor.length()) / 256));
    if (pool.tag(memberIndex) == ConstantPool.FIELD_REF) {
      for (FieldInfo field : file.fields()) {
        if (field.name().equals(name) && field.descriptor().equals(descriptor)) {
          return field.accessFlags();
        }
      }
    } else {
      for (MethodInfo method : file.methods()) {
        if (method.name().equals(name) && method.descriptor().equals(descriptor)) {
          return method.accessFlags();
        }
      }
    }
    return -1;
  }

  /** Arrays make {@code Object.clone} public, but no class file says so. */
  boolean isArrayClone(int memberIndex, Type receiver) {
    return receiver.isArray()
        && types.holderOf(memberIndex) == types.object
        && pool.memberName(memberIndex).equals("clone");
  }
}
