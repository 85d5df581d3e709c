package dev.belljar.vm.classfile;

import java.util.List;

/** An entry of the BootstrapMethods attribute (JVMS 4.7.23), as pool indices. */
public record BootstrapMethod(int methodHandleIndex, List<Integer> argumentIndices) {}
