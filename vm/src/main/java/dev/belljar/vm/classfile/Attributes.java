package dev.belljar.vm.classfile;

import org.jspecify.annotations.Nullable;

/** The attributes that classes and members have in common. Raw bodies are null if absent. */
public abstract sealed class Attributes extends AttributeTable
    permits ClassAttributes, MemberAttributes {
  private static final String ANNOTATIONS = "RuntimeVisibleAnnotations";

  Attributes(ConstantPool pool, int start) {
    super(pool, start);
  }

  /** The generic signature. */
  public final @Nullable String signature() {
    return textOf("Signature");
  }

  public final byte @Nullable [] annotations() {
    return copyOf(ANNOTATIONS);
  }

  public final byte @Nullable [] typeAnnotations() {
    return copyOf("RuntimeVisibleTypeAnnotations");
  }

  /** Whether a run-time visible annotation of a type, given as a descriptor, is present. */
  public final boolean hasAnnotation(String descriptor) {
    int body = find(ANNOTATIONS);
    return body != ABSENT
        && new AnnotationScanner(pool, body, body + length(body)).contains(descriptor);
  }
}
