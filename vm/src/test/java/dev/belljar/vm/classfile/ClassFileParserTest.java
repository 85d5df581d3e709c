package dev.belljar.vm.classfile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.classfile.format.ClassFileParser;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ByteVector;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;

/** Faults that random mutation seldom makes get HotSpot's error and message. */
class ClassFileParserTest {
  static Stream<Named<byte[]>> oddClasses() {
    return Stream.of(
        odd("preview features", V25 | V_PREVIEW, _ -> {}),
        odd("preview features of another release", V21 | V_PREVIEW, _ -> {}),
        odd("a minor version", V21 | 1 << 16, _ -> {}),
        odd("a module's constant", V17, writer -> writer.newModule("m")),
        odd("an old name that ends in a slash", V1_4, writer -> writer.newClass("a/")),
        odd("an old name that starts with a slash", V1_4, writer -> writer.newClass("/a")),
        odd("an old name that is no identifier", V1_4, writer -> writer.newClass("a-b")),
        odd("a new name that is no identifier", V1_5, writer -> writer.newClass("a-b")),
        odd("255 dimensions", V17, writer -> writer.newClass("[".repeat(255) + "I")),
        odd("256 dimensions", V17, writer -> writer.newClass("[".repeat(256) + "I")),
        odd(
            "256 slots of arguments",
            V17,
            writer ->
                writer.visitMethod(ACC_NATIVE, "m", "(" + "I".repeat(255) + ")V", null, null)),
        odd(
            "a handle to a constructor as a method",
            V17,
            writer -> writer.newHandle(H_INVOKESTATIC, "a", "<init>", "()V", false)),
        odd(
            "a handle to a method as a constructor",
            V17,
            writer -> writer.newHandle(H_NEWINVOKESPECIAL, "a", "m", "()V", false)),
        odd(
            "a dynamic constant in Java 8",
            V1_8,
            writer ->
                writer.newConstantDynamic(
                    "c", "I", new Handle(H_INVOKESTATIC, "a", "m", "()V", false))),
        odd(
            "a constant of the wrong type",
            V17,
            writer -> writer.visitField(ACC_STATIC, "f", "J", null, 1)),
        odd(
            "an ignored constant of the wrong type",
            V17,
            writer -> writer.visitField(0, "f", "J", null, 1)),
        odd(
            "one field twice",
            V17,
            writer ->
                List.of(1, 2).forEach(flags -> writer.visitField(flags, "f", "La/B;", null, null))),
        odd(
            "both nest attributes",
            V17,
            writer -> {
              writer.visitNestHost("a");
              writer.visitNestMember("b");
            }),
        odd(
            "a bad nest host before nests",
            V10,
            writer -> writer.visitAttribute(raw("NestHost", 0))),
        odd("a bad nest host", V11, writer -> writer.visitAttribute(raw("NestHost", 0, 0))),
        odd("a bad record component", V17, writer -> writer.visitRecordComponent("a.b", "I", null)),
        odd(
            "a long Record attribute",
            V17,
            writer -> writer.visitAttribute(raw("Record", 0, 0, 0))),
        odd(
            "a long PermittedSubclasses attribute",
            V17,
            writer -> writer.visitAttribute(raw("PermittedSubclasses", 0, 0, 0))),
        odd(
            "malformed annotations",
            V17,
            writer -> writer.visitAttribute(raw("RuntimeVisibleAnnotations", 9, 9, 9))));
  }

  @ParameterizedTest
  @MethodSource("oddClasses")
  void agreesWithHotSpot(byte[] bytes) {
    String expected = "accepted";
    try {
      new ClassLoader(null) {
        {
          defineClass("Odd", bytes, 0, bytes.length);
        }
      };
    } catch (LinkageError e) {
      expected = e.toString();
    }
    String actual = "accepted";
    try {
      ClassFileParser.parse(bytes, "Odd");
    } catch (LinkageFailure e) {
      actual = e.errorClass().replace('/', '.') + ": " + e.getMessage();
    }
    assertEquals(expected, actual);
  }

  @Test
  void previewClassLoadsWhenPreviewIsEnabled() {
    assertEquals("Odd", ClassFileParser.parse(build(V25 | V_PREVIEW, _ -> {}), null, true).name());
  }

  @Test
  void findsAnnotationsWithoutFollowingDeepNesting() {
    byte[] bytes =
        build(
            V17,
            writer -> {
              writer.visitAnnotation("LFirst;", true).visitEnd();
              AnnotationVisitor nested = writer.visitAnnotation("LDeep;", true);
              for (int i = 0; i < 50_000; i++) {
                AnnotationVisitor inner = nested.visitArray("value");
                nested.visitEnd();
                nested = inner;
              }
            });
    ClassAttributes attributes = ClassFileParser.parse(bytes, null).attributes();
    assertTrue(attributes.hasAnnotation("LFirst;"));
    assertFalse(attributes.hasAnnotation("LAbsent;"));
  }

  @Test
  void ignoresClassesThatEncloseEachOther() {
    byte[] bytes =
        build(
            V17,
            writer -> {
              writer.visitInnerClass("Odd", "Even", "Odd", 0);
              writer.visitInnerClass("Even", "Odd", "Even", 0);
            });
    assertEquals(List.of(), ClassFileParser.parse(bytes, null).attributes().innerClasses());
  }

  @Test
  void decodesModifiedUtf8() {
    String name = "\0é€\ud83d\ude00\ufffd";
    byte[] bytes = build(V17, writer -> writer.visitField(0, name, "I", null, null));
    assertEquals(name, ClassFileParser.parse(bytes, null).fields().getFirst().name());
  }

  private static Named<byte[]> odd(String name, int version, Consumer<ClassWriter> content) {
    return Named.of(name, build(version, content));
  }

  private static byte[] build(int version, Consumer<ClassWriter> content) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(version, ACC_SUPER, "Odd", null, "java/lang/Object", null);
    content.accept(writer);
    return writer.toByteArray();
  }

  private static Attribute raw(String name, int... body) {
    return new Attribute(name) {
      @Override
      protected ByteVector write(
          ClassWriter writer, byte[] code, int length, int maxStack, int maxLocals) {
        ByteVector bytes = new ByteVector();
        Arrays.stream(body).forEach(bytes::putByte);
        return bytes;
      }
    };
  }
}
