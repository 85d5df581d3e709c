package dev.belljar.vm.classfile;

import org.jspecify.annotations.Nullable;

/** The EnclosingMethod attribute (JVMS 4.7.7). A class in an initialiser has no method. */
public record EnclosingMethod(int classIndex, @Nullable String name, @Nullable String descriptor) {}
