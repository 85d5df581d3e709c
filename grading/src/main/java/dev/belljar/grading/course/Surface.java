package dev.belljar.grading.course;

import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.reflect.AccessFlag;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * All that the compiler can see of a submission while it compiles the tests. Submissions with equal
 * surfaces can share the tests' classes, however their code and their helpers differ.
 */
final class Surface {
  private static final Pattern WORD = Pattern.compile("[\\p{javaJavaIdentifierPart}&&[^$]]+");

  /** The compiler calls these without the source naming them. */
  private static final Set<String> IMPLICIT = Set.of("<init>", "iterator", "close", "values");

  private final Set<String> named;

  Surface(String testSources) {
    named = wordsIn(testSources);
  }

  private static Set<String> wordsIn(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  /** Describes the classes that the tests name, and those that their descriptions name in turn. */
  SortedSet<String> of(Map<String, byte[]> classFiles) {
    Map<String, ClassModel> unseen = new HashMap<>();
    for (byte[] bytes : classFiles.values()) {
      ClassModel type = ClassFile.of().parse(bytes);
      unseen.put(type.thisClass().asInternalName(), type);
    }
    SortedSet<String> surface = new TreeSet<>();
    for (String name : unseen.keySet()) surface.add(name.substring(0, name.lastIndexOf('/') + 1));
    String described = "";
    for (boolean grew = true; grew; ) {
      grew = false;
      for (String name : List.copyOf(unseen.keySet())) {
        String simple = name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('$')) + 1);
        ClassModel type = unseen.get(name);
        if (type == null || type.findAttribute(Attributes.enclosingMethod()).isPresent()) continue;
        if (!named.contains(simple) && !described.contains(name)) continue;
        String description = describe(type);
        surface.add(description);
        described += description;
        unseen.remove(name);
        grew = true;
      }
    }
    return surface;
  }

  private String describe(ClassModel type) {
    SortedSet<String> parts = new TreeSet<>();
    parts.add("flags " + type.flags().flagsMask() + generics(type));
    parts.add(
        "extends " + type.superclass().map(ClassEntry::asInternalName) + names(type.interfaces()));
    type.findAttribute(Attributes.permittedSubclasses())
        .ifPresent(permits -> parts.add("permits " + names(permits.permittedSubclasses())));
    type.findAttribute(Attributes.record())
        .ifPresent(
            record ->
                parts.add(
                    record.components().stream()
                        .map(each -> each.name() + " " + each.descriptor() + generics(each))
                        .collect(Collectors.joining(", ", "record ", ""))));
    type.findAttribute(Attributes.innerClasses()).stream()
        .flatMap(table -> table.classes().stream())
        .filter(inner -> inner.innerClass().equals(type.thisClass()))
        .forEach(inner -> parts.add("inner " + inner.flagsMask()));
    boolean isAnnotation = type.flags().has(AccessFlag.ANNOTATION);
    if (isAnnotation)
      type.findAttribute(Attributes.runtimeVisibleAnnotations())
          .ifPresent(meta -> parts.add("annotated " + meta.annotations()));
    for (FieldModel field : type.fields()) {
      if (field.flags().has(AccessFlag.PRIVATE)) continue;
      if (named.contains(field.fieldName().stringValue()) || field.flags().has(AccessFlag.ENUM))
        parts.add(describe(field));
    }
    // An abstract method binds the tests' lambdas and subclasses, whether they name it or not.
    boolean isOpen = type.flags().has(AccessFlag.ABSTRACT);
    for (MethodModel method : type.methods()) {
      if (method.flags().has(AccessFlag.PRIVATE)) continue;
      String name = method.methodName().stringValue();
      if (isOpen || named.contains(name) || IMPLICIT.contains(name)) parts.add(describe(method));
    }
    return type.thisClass().asInternalName() + parts;
  }

  private static String describe(FieldModel field) {
    return "%s %s %d%s %s"
        .formatted(
            field.fieldName(),
            field.fieldType(),
            field.flags().flagsMask(),
            generics(field),
            field
                .findAttribute(Attributes.constantValue())
                .map(value -> value.constant().constantValue()));
  }

  private static String describe(MethodModel method) {
    return "%s %s %d%s %s %s"
        .formatted(
            method.methodName(),
            method.methodType(),
            method.flags().flagsMask(),
            generics(method),
            method.findAttribute(Attributes.exceptions()).map(all -> names(all.exceptions())),
            method.findAttribute(Attributes.annotationDefault()).isPresent());
  }

  private static String generics(AttributedElement element) {
    return element.findAttribute(Attributes.signature()).map(it -> " " + it.signature()).orElse("");
  }

  private static List<String> names(List<ClassEntry> types) {
    return types.stream().map(ClassEntry::asInternalName).toList();
  }
}
