package dev.belljar.vm.inspect;

import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.registry.ImageClasses;
import dev.belljar.vm.runtime.Exceptions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Stands in for the application's loader: the JDK comes first, and then the given files. */
public final class StaticLoader {
  private static final int MAX_DEPTH = 500;

  /** A class file, and the jar or folder that holds it. */
  public record Supplied(ClassFile file, String source) {}

  private final ImageClasses image;
  private final ClassTable table;
  private final Map<String, Supplied> files;
  private final Map<String, VmClass> defined = new HashMap<>();
  private final Set<String> underWay = new HashSet<>();

  /**
   * @param files by internal name
   */
  public StaticLoader(ImageClasses image, Map<String, Supplied> files) {
    this.image = image;
    this.table = new ClassTable(image.table());
    this.files = files;
  }

  boolean isInJdk(String name) {
    return image.files().moduleOf(VmClass.packageOf(name)) != null;
  }

  /**
   * @throws LinkageFailure as loading would. If a class is missing, its message is that name.
   */
  VmClass load(String name) {
    VmClass type = defined.get(name);
    if (type != null) return type;
    Supplied supplied = isInJdk(name) ? null : files.get(name);
    type = supplied == null ? image.find(name) : define(supplied.file());
    if (type == null) throw new LinkageFailure(Exceptions.NO_CLASS_DEF_FOUND, name);
    defined.put(name, type);
    return type;
  }

  String sourceOf(VmClass type) {
    Supplied supplied = isInJdk(type.name()) ? null : files.get(type.name());
    return supplied == null ? "jrt:/" + type.origin().imageModule() : supplied.source();
  }

  private VmClass define(ClassFile file) {
    if (underWay.size() == MAX_DEPTH || !underWay.add(file.name()))
      throw new LinkageFailure(
          "java/lang/ClassCircularityError", "the supertypes of " + file.name() + " have no end");
    try {
      List<VmClass> interfaces = file.interfaces().stream().map(this::load).toList();
      VmClass superclass = load(Objects.requireNonNullElse(file.superName(), "java/lang/Object"));
      if (superclass.isInterface() || superclass.isFinal())
        throw misfit(file, "extend", superclass);
      for (VmClass each : interfaces)
        if (!each.isInterface()) throw misfit(file, "implement", each);
      return table.define(file, false, Origin.APP_LOADER, null, superclass, interfaces);
    } finally {
      underWay.remove(file.name());
    }
  }

  private static LinkageFailure misfit(ClassFile file, String verb, VmClass supertype) {
    return new LinkageFailure(
        Exceptions.INCOMPATIBLE_CLASS_CHANGE,
        file.name().replace('/', '.') + " cannot " + verb + " " + supertype);
  }
}
