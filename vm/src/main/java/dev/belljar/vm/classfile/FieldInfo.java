package dev.belljar.vm.classfile;

/**
 * A field declaration (JVMS 4.5).
 *
 * @param constantValueIndex the pool index of a static field's initial value, or 0
 */
public record FieldInfo(
    int accessFlags,
    String name,
    String descriptor,
    int constantValueIndex,
    MemberAttributes attributes) {}
