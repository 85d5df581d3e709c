package dev.belljar.vm.swap;

import dev.belljar.vm.swap.Reflected.Part;
import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.MethodParametersAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.Utf8Entry;
import java.lang.reflect.AccessFlag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spells out what reflection shows of a class file, so that two can be compared. */
public final class Declarations {
  /** Compilers and the JDK's own annotations say nothing to a framework. */
  private static final List<String> INERT = List.of("Lkotlin/", "Lscala/", "Ljava/lang/");

  private Declarations() {}

  /** Whether a framework that searches the class path may be looking for this class. */
  public static boolean isAnnotated(byte[] classFile) {
    try {
      ClassModel model = ClassFile.of().parse(classFile);
      return !annotationsOf(model).isEmpty()
          || model.methods().stream().anyMatch(method -> !annotationsOf(method).isEmpty());
    } catch (IllegalArgumentException | StackOverflowError malformed) {
      return false;
    }
  }

  /**
   * The text of each declaration, with a name for it. What is annotated counts whichever parts were
   * read. A private method without annotations never does.
   */
  static Map<String, String> of(byte[] classFile, Set<Part> read) {
    Map<String, String> names = new LinkedHashMap<>();
    try {
      ClassModel model = ClassFile.of().parse(classFile);
      for (FieldModel field : model.fields()) {
        String name = field.fieldName().stringValue();
        boolean counts = read.contains(Part.FIELDS) && !field.flags().has(AccessFlag.STATIC);
        if (isShown(field, field.flags().flagsMask(), counts))
          names.put(textOf(field, name + field.fieldType() + field.flags().flagsMask()), name);
      }
      for (MethodModel method : model.methods()) {
        String name = method.methodName().stringValue();
        boolean isConstructor = name.equals("<init>");
        boolean counts =
            read.contains(isConstructor ? Part.CONSTRUCTORS : Part.METHODS)
                && !method.flags().has(AccessFlag.PRIVATE)
                && !name.equals("<clinit>");
        if (isShown(method, method.flags().flagsMask(), counts))
          names.put(
              textOf(method, name + method.methodType() + method.flags().flagsMask()),
              isConstructor ? "a constructor" : name);
      }
      String supertypes =
          Stream.concat(model.superclass().stream(), model.interfaces().stream())
              .map(ClassEntry::asInternalName)
              .collect(Collectors.joining(" "));
      names.put(supertypes, "its supertypes");
      names.put(textOf(model, "class"), "its annotations");
    } catch (IllegalArgumentException | StackOverflowError malformedAnnotations) {
      // Reflection fails on those too.
    }
    return names;
  }

  private static boolean isShown(AttributedElement member, int flags, boolean counts) {
    return (flags & AccessFlag.SYNTHETIC.mask()) == 0
        && (counts || !annotationsOf(member).isEmpty());
  }

  private static String textOf(AttributedElement element, String head) {
    return head
        + element.findAttribute(Attributes.annotationDefault()).map(each -> each.defaultValue())
        + element.findAttribute(Attributes.methodParameters()).map(Declarations::namesIn)
        + element.findAttribute(Attributes.signature()).map(each -> each.signature().stringValue())
        + annotationsOf(element);
  }

  /** A framework may bind parameters by their names. */
  private static List<String> namesIn(MethodParametersAttribute attribute) {
    return attribute.parameters().stream()
        .map(each -> each.name().map(Utf8Entry::stringValue).orElse(""))
        .toList();
  }

  private static String annotationsOf(AttributedElement element) {
    StringBuilder text = new StringBuilder();
    element.findAttribute(Attributes.runtimeVisibleAnnotations()).stream()
        .flatMap(attribute -> attribute.annotations().stream())
        .filter(each -> INERT.stream().noneMatch(each.className().stringValue()::startsWith))
        .forEach(text::append);
    element
        .findAttribute(Attributes.runtimeVisibleParameterAnnotations())
        .ifPresent(attribute -> text.append(attribute.parameterAnnotations()));
    return text.toString();
  }
}
