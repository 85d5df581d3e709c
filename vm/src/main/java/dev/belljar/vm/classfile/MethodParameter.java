package dev.belljar.vm.classfile;

/**
 * An entry of the MethodParameters attribute (JVMS 4.7.24).
 *
 * @param nameIndex 0 for no name. Loading does not check it: reflection reports a bad index.
 */
public record MethodParameter(int nameIndex, int accessFlags) {}
