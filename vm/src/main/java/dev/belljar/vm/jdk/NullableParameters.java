package dev.belljar.vm.jdk;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.TypePath;
import org.objectweb.asm.TypeReference;

/**
 * Finds the parameters that are marked {@code @Nullable}, in their class file. Reflection would
 * leave the mark out without a word if the embedder has no JSpecify on the class path.
 */
final class NullableParameters extends ClassVisitor {
  private static final String NULLABLE = "Lorg/jspecify/annotations/Nullable;";

  private static final ClassValue<Set<Parameter>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Set<Parameter> computeValue(Class<?> type) {
          NullableParameters visitor = new NullableParameters();
          try (InputStream in =
              type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
            new ClassReader(Objects.requireNonNull(in)).accept(visitor, ClassReader.SKIP_CODE);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return visitor.found;
        }
      };

  private record Parameter(String method, String descriptor, int index) {}

  private final Set<Parameter> found = new HashSet<>();

  private NullableParameters() {
    super(Opcodes.ASM9);
  }

  static boolean has(Method method, int index) {
    return BY_CLASS
        .get(method.getDeclaringClass())
        .contains(new Parameter(method.getName(), Type.getMethodDescriptor(method), index));
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    return new MethodVisitor(api) {
      @Override
      public @Nullable AnnotationVisitor visitTypeAnnotation(
          int target, @Nullable TypePath path, String annotation, boolean visible) {
        TypeReference place = new TypeReference(target);
        if (annotation.equals(NULLABLE)
            && path == null
            && place.getSort() == TypeReference.METHOD_FORMAL_PARAMETER)
          found.add(new Parameter(name, descriptor, place.getFormalParameterIndex()));
        return null;
      }
    };
  }
}
