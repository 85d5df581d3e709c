package dev.belljar.vm.classfile;

/** An entry of the Record attribute (JVMS 4.7.30). */
public record RecordComponentInfo(String name, String descriptor, MemberAttributes attributes) {}
