package dev.belljar.vm.classfile;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Takes well-formed descriptors (JVMS 4.3) apart and spells them as Java source does. */
public final class Descriptors {
  private Descriptors() {}

  /** The field descriptors of a method's parameters. */
  public static List<String> parameters(String methodDescriptor) {
    List<String> parameters = new ArrayList<>();
    int start = 1;
    while (methodDescriptor.charAt(start) != ')') {
      int end = endOfType(methodDescriptor, start);
      parameters.add(methodDescriptor.substring(start, end));
      start = end;
    }
    return parameters;
  }

  /** The local variable slots that a method's parameters take, without the receiver. */
  public static int parameterSlots(String methodDescriptor) {
    int slots = 0;
    for (int at = 1; methodDescriptor.charAt(at) != ')'; at = endOfType(methodDescriptor, at)) {
      slots += slots(methodDescriptor.charAt(at));
    }
    return slots;
  }

  /** The slots that a value takes, given the first character of its descriptor. */
  public static int slots(char kind) {
    return switch (kind) {
      case 'V' -> 0;
      case 'J', 'D' -> 2;
      default -> 1;
    };
  }

  /** The field descriptor of a method's result, or "V". */
  public static String returnType(String methodDescriptor) {
    // A class name may contain ')', so searching for it would not do.
    int at = 1;
    while (methodDescriptor.charAt(at) != ')') {
      at = endOfType(methodDescriptor, at);
    }
    return methodDescriptor.substring(at + 1);
  }

  private static int endOfType(String descriptor, int start) {
    int at = start;
    while (descriptor.charAt(at) == '[') {
      at++;
    }
    return (descriptor.charAt(at) == 'L' ? descriptor.indexOf(';', at) : at) + 1;
  }

  /** A type such as {@code int[]}, {@code java.lang.String} or {@code void}. */
  public static String javaName(String fieldDescriptor) {
    int dimensions = 0;
    while (fieldDescriptor.charAt(dimensions) == '[') {
      dimensions++;
    }
    String element =
        switch (fieldDescriptor.charAt(dimensions)) {
          case 'B' -> "byte";
          case 'C' -> "char";
          case 'D' -> "double";
          case 'F' -> "float";
          case 'I' -> "int";
          case 'J' -> "long";
          case 'S' -> "short";
          case 'V' -> "void";
          case 'Z' -> "boolean";
          default ->
              fieldDescriptor
                  .substring(dimensions + 1, fieldDescriptor.length() - 1)
                  .replace('/', '.');
        };
    return element + "[]".repeat(dimensions);
  }

  /** A parameter list such as {@code int, java.lang.String}. */
  public static String javaParameters(String methodDescriptor) {
    StringJoiner list = new StringJoiner(", ");
    for (String parameter : parameters(methodDescriptor)) {
      list.add(javaName(parameter));
    }
    return list.toString();
  }

  /** A method as HotSpot's messages give it: {@code void a.B.m(int, java.lang.String)}. */
  public static String javaSignature(String holderInternalName, String name, String descriptor) {
    return javaName(returnType(descriptor))
        + " "
        + holderInternalName.replace('/', '.')
        + "."
        + name
        + "("
        + javaParameters(descriptor)
        + ")";
  }
}
