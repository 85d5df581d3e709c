package dev.belljar.vm.classfile.format;

import static dev.belljar.vm.classfile.ConstantPool.CLASS;
import static dev.belljar.vm.classfile.ConstantPool.DOUBLE;
import static dev.belljar.vm.classfile.ConstantPool.DYNAMIC;
import static dev.belljar.vm.classfile.ConstantPool.FIELD_REF;
import static dev.belljar.vm.classfile.ConstantPool.FLOAT;
import static dev.belljar.vm.classfile.ConstantPool.INTEGER;
import static dev.belljar.vm.classfile.ConstantPool.INTERFACE_METHOD_REF;
import static dev.belljar.vm.classfile.ConstantPool.INVOKE_DYNAMIC;
import static dev.belljar.vm.classfile.ConstantPool.LONG;
import static dev.belljar.vm.classfile.ConstantPool.METHOD_HANDLE;
import static dev.belljar.vm.classfile.ConstantPool.METHOD_REF;
import static dev.belljar.vm.classfile.ConstantPool.METHOD_TYPE;
import static dev.belljar.vm.classfile.ConstantPool.MODULE;
import static dev.belljar.vm.classfile.ConstantPool.NAME_AND_TYPE;
import static dev.belljar.vm.classfile.ConstantPool.PACKAGE;
import static dev.belljar.vm.classfile.ConstantPool.STRING;
import static dev.belljar.vm.classfile.ConstantPool.UTF8;
import static org.objectweb.asm.Opcodes.H_GETFIELD;
import static org.objectweb.asm.Opcodes.H_GETSTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.H_PUTFIELD;
import static org.objectweb.asm.Opcodes.H_PUTSTATIC;
import static org.objectweb.asm.Opcodes.V11;
import static org.objectweb.asm.Opcodes.V1_4;
import static org.objectweb.asm.Opcodes.V1_7;
import static org.objectweb.asm.Opcodes.V1_8;
import static org.objectweb.asm.Opcodes.V9;

import dev.belljar.vm.classfile.ConstantPool;

/**
 * The format checks of the constant pool (JVMS 4.4): its layout, then its links, then its texts.
 */
final class PoolChecker {
  private static final String BAD_INDEX = "Invalid constant pool index %s";
  private static final String UNSUPPORTED_TAG =
      "Class file version does not support constant tag %s";
  private static final String UNKNOWN_TAG = "Unknown constant tag %s";
  private static final String BAD_METHOD_NAME = "Bad method name at constant pool index %s";

  private final FormatReader reader;
  private final ConstantPool pool;
  private final NameChecker names;

  PoolChecker(FormatReader reader, ConstantPool pool, NameChecker names) {
    this.reader = reader;
    this.pool = pool;
    this.names = names;
  }

  /** Reads past the pool, checking just enough to index it and to decode its texts. */
  static ConstantPool read(FormatReader reader, int version) {
    reader.expect(3);
    int count = reader.u2();
    reader.require(count > 0, "Illegal constant pool size %s", count);
    for (int index = 1; index < count; index++) {
      int tag = reader.u1();
      switch (tag) {
        case UTF8,
            INTEGER,
            FLOAT,
            CLASS,
            STRING,
            FIELD_REF,
            METHOD_REF,
            INTERFACE_METHOD_REF,
            NAME_AND_TYPE -> {}
        case LONG, DOUBLE -> {
          reader.require(index < count - 1, "Invalid constant pool entry %s", index);
          index++;
        }
        case METHOD_HANDLE, METHOD_TYPE, INVOKE_DYNAMIC ->
            reader.require(version >= V1_7, UNSUPPORTED_TAG, tag);
        case DYNAMIC -> reader.require(version >= V11, UNSUPPORTED_TAG, tag);
        default -> reader.require(isModuleTag(tag) && version >= V9, UNKNOWN_TAG, tag);
      }
      int size = tag == UTF8 ? reader.u2() : ConstantPool.entrySize(tag);
      reader.expect(size + 1);
      int start = reader.skip(size);
      reader.require(
          tag != UTF8 || isModifiedUtf8(reader.bytes, start, start + size, version),
          "Illegal UTF8 string in constant pool");
    }
    return new ConstantPool(reader.bytes);
  }

  private static boolean isModuleTag(int tag) {
    return tag == MODULE || tag == PACKAGE;
  }

  /** JVMS 4.4.7. Files from before Java 1.4 may spell a character longer than it needs. */
  private static boolean isModifiedUtf8(byte[] bytes, int start, int end, int version) {
    int at = start;
    while (at < end) {
      int first = bytes[at++];
      if (first > 0) {
        continue;
      }
      int following = (first & 0xe0) == 0xc0 ? 1 : (first & 0xf0) == 0xe0 ? 2 : 0;
      if (following == 0 || at + following > end) {
        return false;
      }
      int value = first & 0x1f;
      for (int i = 0; i < following; i++, at++) {
        if ((bytes[at] & 0xc0) != 0x80) {
          return false;
        }
        value = value << 6 | (bytes[at] & 0x3f);
      }
      boolean shortest = following == 1 ? value == 0 || value >= 0x80 : value >= 0x800;
      if (!shortest && version >= V1_4) {
        return false;
      }
    }
    return true;
  }

  /** The tag of the first entry that only a module descriptor may have, or 0. */
  int moduleTag() {
    for (int index = 1; index < pool.size(); index++) {
      if (isModuleTag(pool.tag(index))) {
        return pool.tag(index);
      }
    }
    return 0;
  }

  void check() {
    for (int index = 1; index < pool.size(); index++) {
      checkLinks(index);
    }
    for (int index = 1; index < pool.size(); index++) {
      checkTexts(index);
    }
  }

  private void checkLinks(int index) {
    switch (pool.tag(index)) {
      case CLASS, STRING, METHOD_TYPE -> requireTag(pool.firstIndex(index), UTF8);
      case FIELD_REF, METHOD_REF, INTERFACE_METHOD_REF -> {
        requireTag(pool.firstIndex(index), CLASS);
        requireTag(pool.secondIndex(index), NAME_AND_TYPE);
      }
      case NAME_AND_TYPE -> {
        requireTag(pool.firstIndex(index), UTF8);
        requireTag(pool.secondIndex(index), UTF8);
      }
      case DYNAMIC, INVOKE_DYNAMIC -> requireTag(pool.secondIndex(index), NAME_AND_TYPE);
      case METHOD_HANDLE -> checkHandleTarget(index);
      default -> {}
    }
  }

  private void requireTag(int index, int tag) {
    reader.require(pool.tag(index) == tag, BAD_INDEX, index);
  }

  private void checkHandleTarget(int index) {
    int target = pool.referenceIndex(index);
    reader.require(target > 0 && target < pool.size(), BAD_INDEX, target);
    int tag = pool.tag(target);
    switch (pool.referenceKind(index)) {
      case H_GETFIELD, H_GETSTATIC, H_PUTFIELD, H_PUTSTATIC ->
          requireTarget(tag == FIELD_REF, target, "a field");
      case H_INVOKEVIRTUAL, H_NEWINVOKESPECIAL ->
          requireTarget(tag == METHOD_REF, target, "a method");
      case H_INVOKESTATIC, H_INVOKESPECIAL ->
          requireTarget(
              tag == METHOD_REF || (tag == INTERFACE_METHOD_REF && pool.majorVersion() >= V1_8),
              target,
              "a method");
      case H_INVOKEINTERFACE ->
          requireTarget(tag == INTERFACE_METHOD_REF, target, "an interface method");
      default -> throw reader.error("Bad method handle kind at constant pool index " + index);
    }
  }

  private void requireTarget(boolean suits, int target, String expected) {
    if (!suits) {
      throw FormatReader.plainError(
          "Invalid constant pool index "
              + target
              + " in class file "
              + reader.className()
              + " (not "
              + expected
              + ")");
    }
  }

  private void checkTexts(int index) {
    switch (pool.tag(index)) {
      case CLASS -> names.checkClassName(pool.firstIndex(index));
      case NAME_AND_TYPE -> checkNameAndType(pool.firstIndex(index), pool.secondIndex(index));
      case FIELD_REF -> requireDescriptor(index, !describesMethod(index), "Field");
      case DYNAMIC -> requireDescriptor(index, !describesMethod(index), "CONSTANT_Dynamic");
      case INVOKE_DYNAMIC ->
          requireDescriptor(index, describesMethod(index), "CONSTANT_InvokeDynamic");
      case INTERFACE_METHOD_REF -> requireDescriptor(index, describesMethod(index), "Method");
      case METHOD_REF -> {
        requireDescriptor(index, describesMethod(index), "Method");
        if (pool.memberName(index).startsWith("<")) {
          reader.require(namesConstructor(index), BAD_METHOD_NAME, nameIndex(index));
          requireDescriptor(index, pool.memberDescriptor(index).endsWith("V"), "Method");
        }
      }
      case METHOD_HANDLE -> checkHandleName(pool.referenceKind(index), pool.referenceIndex(index));
      case METHOD_TYPE -> names.checkMethodDescriptor("", pool.firstIndex(index));
      default -> {}
    }
  }

  private void checkNameAndType(int nameIndex, int descriptorIndex) {
    requireNotEmpty(descriptorIndex);
    requireNotEmpty(nameIndex);
    if (pool.utf8(descriptorIndex).startsWith("(")) {
      names.checkMethodName(nameIndex);
      names.checkMethodDescriptor(pool.utf8(nameIndex), descriptorIndex);
    } else {
      names.checkFieldName(nameIndex);
      names.checkFieldDescriptor(pool.utf8(nameIndex), descriptorIndex);
    }
  }

  private void requireNotEmpty(int index) {
    if (pool.utf8(index).isEmpty()) {
      throw FormatReader.plainError(
          "Illegal zero length constant pool entry at "
              + index
              + " in class "
              + reader.className());
    }
  }

  private void checkHandleName(int kind, int target) {
    switch (kind) {
      case H_NEWINVOKESPECIAL ->
          reader.require(
              namesConstructor(target),
              "Bad constructor name at constant pool index %s",
              nameIndex(target));
      case H_INVOKEVIRTUAL, H_INVOKESTATIC, H_INVOKESPECIAL ->
          reader.require(!namesConstructor(target), BAD_METHOD_NAME, nameIndex(target));
      default -> {}
    }
  }

  private void requireDescriptor(int member, boolean suits, String what) {
    if (!suits) {
      throw names.illegalDescriptor(what, pool.memberName(member), pool.memberDescriptor(member));
    }
  }

  private boolean describesMethod(int member) {
    return pool.memberDescriptor(member).startsWith("(");
  }

  private boolean namesConstructor(int member) {
    return pool.memberName(member).equals("<init>");
  }

  private int nameIndex(int member) {
    return pool.firstIndex(pool.secondIndex(member));
  }
}
