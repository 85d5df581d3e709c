package dev.belljar.grading.course;

import dev.belljar.files.Sources;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A submission or the tests, sorted out of whatever folders they came in.
 *
 * @param classFiles by their paths on a class path; empty if there are sources, which are newer
 * @param resources likewise
 */
record Project(Sources sources, Map<String, byte[]> classFiles, Map<String, byte[]> resources) {
  private static final Pattern PACKAGE =
      Pattern.compile("(?m)^\\W{0,3}\\s{0,80}package\\s+([\\w.]+)\\s*;");
  private static final Pattern RESOURCE_ROOT = Pattern.compile("(^|/)resources/");

  static Project read(Path path, Predicate<String> wanted) throws IOException {
    Sources all = Sources.read(List.of(path), wanted);
    Sources sources = all.filter(Sources::isJava);
    Set<String> roots = new HashSet<>();
    sources.files().forEach((name, bytes) -> roots.add(rootOf(name, pathOf(name, bytes))));
    Map<String, byte[]> classFiles = new TreeMap<>();
    if (sources.files().isEmpty())
      all.files().forEach((name, bytes) -> addClass(name, bytes, classFiles, roots));
    Map<String, byte[]> resources = new TreeMap<>();
    all.files()
        .forEach(
            (name, bytes) -> {
              if (!name.endsWith(".class") && !name.endsWith(".java") && !Sources.isJava(name))
                resources.putIfAbsent(resourcePath(name, roots), bytes);
            });
    return new Project(sources, classFiles, resources);
  }

  private static void addClass(
      String name, byte[] bytes, Map<String, byte[]> classFiles, Set<String> roots) {
    if (!name.endsWith(".class") || name.endsWith("module-info.class")) return;
    if (name.startsWith("META-INF/")) return;
    try {
      String path = ClassFile.of().parse(bytes).thisClass().asInternalName() + ".class";
      classFiles.putIfAbsent(path, bytes);
      roots.add(rootOf(name, path));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException(name + " is not a class file", e);
    }
  }

  /** Where a source file belongs, by the package that it declares. */
  static String pathOf(String name, byte[] source) {
    Matcher declared = PACKAGE.matcher(new String(source, StandardCharsets.ISO_8859_1));
    return (declared.find() ? declared.group(1).replace('.', '/') + "/" : "")
        + name.substring(name.lastIndexOf('/') + 1);
  }

  private static String rootOf(String name, String path) {
    return ("/" + name).endsWith("/" + path)
        ? name.substring(0, name.length() - path.length())
        : name.substring(0, name.lastIndexOf('/') + 1);
  }

  /** Below a root of sources or classes, or else below a folder named as build tools have it. */
  private static String resourcePath(String name, Set<String> roots) {
    Matcher conventional = RESOURCE_ROOT.matcher(name);
    return roots.stream()
        .filter(name::startsWith)
        .max(Comparator.comparingInt(String::length))
        .map(root -> name.substring(root.length()))
        .orElse(conventional.find() ? name.substring(conventional.end()) : name);
  }
}
