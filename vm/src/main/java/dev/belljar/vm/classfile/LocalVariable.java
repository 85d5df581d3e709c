package dev.belljar.vm.classfile;

/** An entry of a LocalVariableTable attribute (JVMS 4.7.13). */
public record LocalVariable(int startPc, int length, String name, String descriptor, int slot) {}
