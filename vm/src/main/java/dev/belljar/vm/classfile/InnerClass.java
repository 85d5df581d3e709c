package dev.belljar.vm.classfile;

import org.jspecify.annotations.Nullable;

/**
 * An entry of the InnerClasses attribute (JVMS 4.7.6).
 *
 * @param outerClassIndex 0 for a local or anonymous class
 * @param simpleName null for an anonymous class
 */
public record InnerClass(
    int innerClassIndex, int outerClassIndex, @Nullable String simpleName, int accessFlags) {}
