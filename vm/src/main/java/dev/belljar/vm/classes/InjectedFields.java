package dev.belljar.vm.classes;

import java.util.List;

/** Fields that the VM adds to JDK classes for its own use. Reflection does not show them. */
final class InjectedFields {
  record Injected(String name, String descriptor) {}

  private InjectedFields() {}

  static List<Injected> of(String className) {
    return switch (className) {
      case "java/lang/Class" -> List.of(new Injected("initializationError", "Ljava/lang/Object;"));
      case "java/lang/ClassLoader" ->
          List.of(new Injected("loaderId", "I"), new Injected("firstModule", "Ljava/lang/Object;"));
      case "java/lang/Module" ->
          List.of(
              new Injected("moduleId", "I"), new Injected("nextOfLoader", "Ljava/lang/Object;"));
      // What a resolved MemberName stands for: a VmMethod.id(), or | source class id | offset | of
      // a field.
      case "java/lang/invoke/MemberName" -> List.of(new Injected("vmtarget", "J"));
      case "java/lang/invoke/ResolvedMethodName" -> List.of(new Injected("vmtarget", "J"));
      // Lets compiled code recognise a handle wherever the collector has moved it.
      case "java/lang/invoke/MethodHandle" -> List.of(new Injected("stamp", "J"));
      // What the JDK's C code for drawing keeps outside the heap.
      case "sun/awt/image/BufImgSurfaceData" ->
          List.of(
              new Injected("pixels", "Ljava/lang/Object;"),
              new Injected("firstByte", "I"),
              new Injected("width", "I"),
              new Injected("height", "I"),
              new Injected("pixelStride", "I"),
              new Injected("rowStride", "I"),
              new Injected("format", "I"));
      case "sun/java2d/loops/PixelWriter" ->
          List.of(
              new Injected("pixel", "I"),
              new Injected("xors", "Z"),
              new Injected("clip", "Ljava/lang/Object;"));
      case "sun/java2d/pipe/ShapeSpanIterator" ->
          List.of(
              new Injected("outline", "Ljava/lang/Object;"),
              new Injected("sweep", "Ljava/lang/Object;"));
      default -> List.of();
    };
  }
}
