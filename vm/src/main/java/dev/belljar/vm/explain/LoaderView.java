package dev.belljar.vm.explain;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.guest.JdkFields;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.Modules;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;

/** Class loaders as the guest's heap has them: their names, parents, jars and folders. */
public final class LoaderView {
  private static final String CLASS_LOADER = "java/lang/ClassLoader";
  private static final String BUILT_IN = "jdk/internal/loader/BuiltinClassLoader";
  private static final String CLASS_PATH = "jdk/internal/loader/URLClassPath";
  private static final int MAX_DEPTH = 32;
  private static final int MAX_ENTRIES = 1000;
  private static final int MAX_TEXT = 4096;

  private final GuestThread thread;

  public LoaderView(GuestThread thread) {
    this.thread = thread;
  }

  /** False for a class that has been unloaded since a clue named it. */
  boolean isLoaded(VmClass type) {
    return thread.classes.find(type.id()) == type;
  }

  @Ref
  int loaderOf(VmClass type) {
    return thread.isolate().loaders().objectOf(type.loaderId());
  }

  /** As in HotSpot's messages. Null is the boot loader. */
  public String name(@Ref int loader) {
    if (loader == 0) return "'bootstrap'";
    String name = text(field(loader, CLASS_LOADER, "nameAndId"));
    return name.isEmpty() ? thread.classOf(loader).binaryName() : name;
  }

  /** The loaders from the boot loader down to this one. */
  public List<Integer> lineage(@Ref int loader) {
    List<Integer> line = new ArrayList<>();
    for (int each = loader;
        each != 0 && line.size() < MAX_DEPTH;
        each = field(each, CLASS_LOADER, "parent")) line.add(each);
    line.add(0);
    return line.reversed();
  }

  /** Whether the program has replaced the JDK's rule of asking the parent first. */
  boolean hasOwnOrder(@Ref int loader) {
    for (VmClass type = loader == 0 ? null : thread.classOf(loader);
        type != null && !Words.isJdk(type);
        type = type.superclass())
      for (VmMethod method : type.methods()) if (method.name().equals("loadClass")) return true;
    return false;
  }

  /** The tree that joins these loaders, one on each line. */
  List<String> tree(Collection<Integer> loaders, IntFunction<String> remark) {
    Map<Integer, Set<Integer>> children = new HashMap<>();
    Set<Integer> placed = new HashSet<>();
    for (int loader : loaders) {
      List<Integer> line = lineage(loader);
      for (int i = 1; i < line.size(); i++)
        if (placed.add(line.get(i)))
          children.computeIfAbsent(line.get(i - 1), _ -> new LinkedHashSet<>()).add(line.get(i));
    }
    List<String> lines = new ArrayList<>();
    addSubtree(0, 0, children, remark, lines);
    return lines;
  }

  private void addSubtree(
      @Ref int loader,
      int depth,
      Map<Integer, Set<Integer>> children,
      IntFunction<String> remark,
      List<String> lines) {
    lines.add("  ".repeat(depth) + name(loader) + remark.apply(loader));
    if (depth > MAX_DEPTH) return;
    for (int child : children.getOrDefault(loader, Set.of()))
      addSubtree(child, depth + 1, children, remark, lines);
  }

  /** The jars and folders of a loader in the order of its search. A folder ends in a slash. */
  List<String> entries(@Ref int loader) {
    int path = field(loader, BUILT_IN, "ucp") | field(loader, "java/net/URLClassLoader", "ucp");
    Set<String> entries = new LinkedHashSet<>();
    // Those that are open include what manifests have added.
    for (int open : elements(field(path, CLASS_PATH, "loaders"))) {
      int jar = field(open, CLASS_PATH + "$JarLoader", "csu");
      entries.add(location(jar != 0 ? jar : field(open, CLASS_PATH + "$Loader", "base")));
    }
    for (int url : elements(field(path, CLASS_PATH, "path"))) entries.add(location(url));
    entries.remove("");
    return List.copyOf(entries);
  }

  /** The jar or folder that supplied a class, or the empty string if its loader did not say. */
  String sourceOf(VmClass type) {
    VmClass element = type.elementType();
    if (Words.isJdk(element))
      return "jrt:/"
          + Objects.requireNonNullElse(element.origin().imageModule(), Modules.JAVA_BASE);
    int domain = field(Mirrors.existing(thread, element), "java/lang/Class", "protectionDomain");
    int source = field(domain, "java/security/ProtectionDomain", "codesource");
    return location(field(source, "java/security/CodeSource", "location"));
  }

  /** "shop.Cart from /lib/shop.jar, loader 'app'". */
  String describe(VmClass type) {
    if (!isLoaded(type)) return Words.nameOf(type) + ", unloaded since";
    String source = sourceOf(type);
    return Words.nameOf(type)
        + (source.isEmpty() ? "" : " from " + source)
        + ", loader "
        + name(loaderOf(type));
  }

  private String location(@Ref int url) {
    String protocol = text(field(url, "java/net/URL", "protocol"));
    String file = text(field(url, "java/net/URL", "file"));
    if (!protocol.equals("file")) return protocol.isEmpty() ? "" : protocol + ":" + file;
    try {
      return URLDecoder.decode(file.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return file;
    }
  }

  private List<Integer> elements(@Ref int list) {
    int array = field(list, "java/util/ArrayList", "elementData");
    List<Integer> elements = new ArrayList<>();
    for (int i = 0; array != 0 && i < Math.min(thread.memory.arrayLength(array), MAX_ENTRIES); i++)
      elements.add(thread.memory.getInt(Layout.element(array, i, Kind.REFERENCE.shift())));
    return elements;
  }

  private @Ref int field(@Ref int object, String className, String name) {
    return JdkFields.reference(thread, object, className, name);
  }

  private String text(@Ref int string) {
    return string == 0 ? "" : Strings.readStart(thread, string, MAX_TEXT);
  }
}
