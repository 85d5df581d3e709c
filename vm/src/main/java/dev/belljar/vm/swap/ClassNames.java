package dev.belljar.vm.swap;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.EnclosingMethod;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.classfile.InnerClass;
import dev.belljar.vm.classfile.MethodInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;

/**
 * Undoes javac's renumbering of anonymous and local classes. New class files are rewritten so that
 * each such class has the name of the loaded class that it continues, and otherwise one that is
 * free.
 *
 * @param live for each name in the compiler's files, the name in the isolate, where they differ
 */
record ClassNames(Map<String, String> live) {
  private static final Pattern IN_DESCRIPTOR =
      Pattern.compile("(?<=[(\\[;)<+:^*-]|^)([BCDFIJSZ]*L)([^;<(]+)(?=[;<])");

  /** Well past the numbers that a later compilation may use. */
  private static final int FIRST_FREE_NUMBER = 1001;

  private static final Comparator<ClassFile> BY_NUMBER =
      Comparator.<ClassFile>comparingInt(file -> file.name().length())
          .thenComparing(ClassFile::name);

  static boolean isNumbered(String name) {
    return !CodeText.unnumbered(name).equals(name);
  }

  /**
   * Whether the files have its enclosing class, and that no longer has it. javac leaves such files
   * lying around.
   */
  static boolean isLeftOver(ClassFile file, Map<String, ClassFile> files) {
    ClassFile outer = files.get(enclosingClassOf(file));
    return outer != null && !mentions(outer, file.name());
  }

  private static String enclosingClassOf(ClassFile file) {
    EnclosingMethod place = file.attributes().enclosingMethod();
    return place == null || !isNumbered(file.name())
        ? ""
        : file.pool().className(place.classIndex());
  }

  private static boolean mentions(ClassFile file, String name) {
    return file.attributes().innerClasses().stream()
        .anyMatch(each -> file.pool().className(each.innerClassIndex()).equals(name));
  }

  String liveName(String name) {
    return live.getOrDefault(name, name);
  }

  /**
   * The names after a swap.
   *
   * @param loaded the isolate's numbered classes, by their names there
   */
  ClassNames after(Map<String, ClassFile> files, Map<String, ClassFile> loaded) {
    Map<String, String> next = new HashMap<>(live);
    for (ClassFile outer : files.values().stream().sorted(BY_NUMBER).toList()) {
      String liveOuter = next.getOrDefault(outer.name(), outer.name());
      List<ClassFile> newer = enclosedBy(outer.name(), files.values());
      List<ClassFile> older = new ArrayList<>(enclosedBy(liveOuter, loaded.values()));
      // Those whose files are not among the new ones have not changed, and keep their names.
      for (InnerClass inner : outer.attributes().innerClasses()) {
        String name = outer.pool().className(inner.innerClassIndex());
        if (!files.containsKey(name)) older.removeIf(old -> old.name().equals(liveName(name)));
      }
      Map<String, String> pairs = pair(itemsOf(older), itemsOf(newer));
      for (ClassFile file : newer) {
        String name = pairs.getOrDefault(file.name(), file.name());
        for (int number = FIRST_FREE_NUMBER;
            !pairs.containsKey(file.name())
                && (loaded.containsKey(name) || next.containsValue(name));
            number++) name = file.name().replaceFirst("\\d+([^$]*)$", number + "$1");
        if (name.equals(file.name())) next.remove(name);
        else next.put(file.name(), name);
      }
    }
    return new ClassNames(next);
  }

  private Map<String, String> pair(List<Pairing.Item> older, List<Pairing.Item> newer) {
    Map<String, String> pairs = Pairing.of(older, newer);
    // Classes that were never loaded leave holes among the old. While none has moved, names are the
    // better guide.
    if (pairs.entrySet().stream()
        .anyMatch(pair -> !liveName(pair.getKey()).equals(pair.getValue()))) return pairs;
    for (Pairing.Item item : newer) {
      for (Pairing.Item old : older)
        if (old.name().equals(liveName(item.name())) && old.group().equals(item.group()))
          pairs.put(item.name(), old.name());
    }
    return pairs;
  }

  private static List<ClassFile> enclosedBy(String outer, Collection<ClassFile> files) {
    return files.stream()
        .filter(file -> enclosingClassOf(file).equals(outer))
        .sorted(BY_NUMBER)
        .toList();
  }

  /** Grouped by the method that they are in, their supertypes and what they capture. */
  private static List<Pairing.Item> itemsOf(List<ClassFile> files) {
    List<Pairing.Item> items = new ArrayList<>();
    for (ClassFile file : files) {
      StringBuilder group =
          new StringBuilder(
              file.name()
                  + Objects.requireNonNull(file.attributes().enclosingMethod()).name()
                  + file.superName()
                  + file.interfaces());
      for (FieldInfo field : file.fields())
        if ((field.accessFlags() & (Opcodes.ACC_SYNTHETIC | Opcodes.ACC_STATIC))
            == Opcodes.ACC_SYNTHETIC) group.append(field.name()).append(field.descriptor());
      StringBuilder code = new StringBuilder();
      for (MethodInfo method : file.methods()) code.append(CodeText.of(file, method));
      items.add(
          new Pairing.Item(
              file.name(),
              CodeText.unnumbered(group.toString()),
              CodeText.unnumbered(code.toString())));
    }
    return items;
  }

  byte[] rewrite(ClassFile file) {
    return live.isEmpty()
        ? file.bytes()
        : file.pool()
            .withTexts(
                text ->
                    IN_DESCRIPTOR
                        .matcher(liveName(text))
                        .replaceAll(
                            found ->
                                Matcher.quoteReplacement(
                                    found.group(1) + liveName(found.group(2)))));
  }
}
