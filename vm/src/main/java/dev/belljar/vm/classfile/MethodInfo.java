package dev.belljar.vm.classfile;

import org.jspecify.annotations.Nullable;

/**
 * A method declaration (JVMS 4.6).
 *
 * @param code null exactly if the method is abstract or native
 */
public record MethodInfo(
    int accessFlags,
    String name,
    String descriptor,
    @Nullable CodeAttribute code,
    MemberAttributes attributes) {
  /** The Utf8 entry that holds the name. */
  public int nameIndex() {
    return attributes.memberNameIndex();
  }
}
