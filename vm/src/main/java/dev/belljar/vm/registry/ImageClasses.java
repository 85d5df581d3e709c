package dev.belljar.vm.registry;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Backlog;
import dev.belljar.vm.classes.ClassTable;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.Region;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.host.JdkImage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The classes of the JDK image, loaded once per engine. They are found on the host, by package, so
 * no guest can change what a name in shared code means.
 */
public final class ImageClasses {
  // The split that the JDK's build fixes in ModuleLoaderMap. Other modules go to the app loader.
  private static final Set<String> BOOT_MODULES =
      Set.of(
          "java.base",
          "java.datatransfer",
          "java.desktop",
          "java.instrument",
          "java.logging",
          "java.management",
          "java.management.rmi",
          "java.naming",
          "java.prefs",
          "java.rmi",
          "java.security.sasl",
          "java.xml",
          "jdk.incubator.vector",
          "jdk.internal.vm.ci",
          "jdk.jfr",
          "jdk.management",
          "jdk.management.agent",
          "jdk.management.jfr",
          "jdk.naming.rmi",
          "jdk.net",
          "jdk.nio.mapmode",
          "jdk.sctp",
          "jdk.unsupported");
  private static final Set<String> PLATFORM_MODULES =
      Set.of(
          "java.compiler",
          "java.net.http",
          "java.scripting",
          "java.se",
          "java.security.jgss",
          "java.smartcardio",
          "java.sql",
          "java.sql.rowset",
          "java.transaction.xa",
          "java.xml.crypto",
          "jdk.accessibility",
          "jdk.charsets",
          "jdk.crypto.cryptoki",
          "jdk.dynalink",
          "jdk.graal.compiler",
          "jdk.graal.compiler.management",
          "jdk.httpserver",
          "jdk.jsobject",
          "jdk.localedata",
          "jdk.naming.dns",
          "jdk.security.auth",
          "jdk.security.jgss",
          "jdk.xml.dom",
          "jdk.zipfs");

  private final JdkImage image;
  private final Supplier<Region> engineWork;
  private final ClassTable table = new ClassTable();
  private final Map<String, VmClass> loaded = new ConcurrentHashMap<>();
  private final VmClass[] primitives = new VmClass[Kind.values().length];

  /**
   * @param engineWork marks the time that loading takes, for which no guest is charged
   */
  public ImageClasses(JdkImage image, Supplier<Region> engineWork) {
    this.image = image;
    this.engineWork = engineWork;
    VmClass object = require("java/lang/Object");
    table.setArraySupertypes(
        object, List.of(require("java/lang/Cloneable"), require("java/io/Serializable")));
    for (Kind kind : Kind.values())
      primitives[kind.ordinal()] = kind == Kind.REFERENCE ? object : table.definePrimitive(kind);
  }

  public JdkImage files() {
    return image;
  }

  public ClassTable table() {
    return table;
  }

  /** The primitive class of a kind, or {@code Object} for references. */
  public VmClass primitive(Kind kind) {
    return primitives[kind.ordinal()];
  }

  public VmClass arrayOf(Kind kind) {
    return table.arrayOf(primitive(kind));
  }

  public static int loaderOf(String module) {
    return BOOT_MODULES.contains(module)
        ? Origin.BOOT_LOADER
        : PLATFORM_MODULES.contains(module) ? Origin.PLATFORM_LOADER : Origin.APP_LOADER;
  }

  /** A class that the VM relies on. */
  public VmClass require(String name) {
    VmClass type = find(name);
    if (type == null) throw new IllegalStateException("The JDK image has no class " + name);
    return type;
  }

  /** A class or interface by its internal name, whichever loader and module it belongs to. */
  public @Nullable VmClass find(String name) {
    VmClass type = loaded.get(name);
    if (type != null || image.moduleOf(VmClass.packageOf(name)) == null) return type;
    try (var _ = engineWork.get()) {
      return load(name);
    }
  }

  /** Null if no isolate of the engine, nor its snapshot, has needed the class. */
  public @Nullable VmClass findLoaded(String name) {
    VmClass type = loaded.get(name);
    Backlog stored = table.backlog();
    return type != null || stored == null || stored.idOf(name) == 0 ? type : find(name);
  }

  private synchronized @Nullable VmClass load(String name) {
    VmClass type = loaded.get(name);
    if (type != null) return type;
    String module = image.moduleOf(VmClass.packageOf(name));
    byte[] bytes = module == null ? null : image.read(module, name + ".class");
    if (module == null || bytes == null) return null;
    type = define(ClassFileParser.parseTrusted(bytes), false, module);
    loaded.put(name, type);
    return type;
  }

  /**
   * Defines a class that the image holds, or a hidden one that the VM has spun for such a class.
   */
  public VmClass define(ClassFile file, boolean hidden, String module) {
    List<VmClass> interfaces = new ArrayList<>();
    for (String name : file.interfaces()) interfaces.add(require(name));
    VmClass superclass = file.superName() == null ? null : require(file.superName());
    return table.define(
        file, hidden, loaderOf(module), module, superclass, List.copyOf(interfaces));
  }
}
