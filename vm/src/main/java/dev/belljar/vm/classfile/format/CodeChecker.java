package dev.belljar.vm.classfile.format;

import static dev.belljar.vm.classfile.ConstantPool.UTF8;
import static org.objectweb.asm.Opcodes.V1_5;

import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.Descriptors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The format checks of one Code attribute (JVMS 4.7.3). Its instructions are left to the verifier.
 */
final class CodeChecker extends AttributeChecker {
  private static final int MAX_CODE_LENGTH = 65535;

  // A local variable is identified by four 16-bit values: | name | start | length | slot |
  private static final int NAME_SHIFT = 48;

  private final List<Long> variables = new ArrayList<>();
  private final List<Long> genericVariables = new ArrayList<>();
  private int maxLocals;
  private int codeLength;

  CodeChecker(FormatReader reader, ConstantPool pool, NameChecker names) {
    super(reader, pool, names);
  }

  void check(int parameterSlots, Table methodTable) {
    reader.expect(8);
    reader.skip(2);
    maxLocals = reader.u2();
    codeLength = reader.u4();
    reader.require(parameterSlots <= maxLocals, "Arguments can't fit into locals");
    reader.require(
        codeLength > 0 && codeLength <= MAX_CODE_LENGTH,
        "Invalid method Code length %s",
        codeLength);
    reader.skip(codeLength);
    checkHandlers();
    for (Table table = new Table(Owner.CODE); table.advance(); ) {
      switch (table.name()) {
        case "LineNumberTable" -> checkLines(table);
        case "LocalVariableTable" -> checkVariables(table, false);
        case "LocalVariableTypeTable" -> checkVariables(table, true);
        case "StackMapTable" -> table.requireFirst();
        default -> {}
      }
    }
    methodTable.requireConsumed("Code segment has wrong length");
    if (version >= V1_5 && !variables.isEmpty()) {
      matchVariables();
    }
  }

  private void checkHandlers() {
    int count = reader.u2();
    reader.expect(8 * count);
    for (int i = 0; i < count; i++) {
      int start = reader.u2();
      int end = reader.u2();
      reader.require(start < end && end <= codeLength, "Illegal exception table range");
      reader.require(reader.u2() < codeLength, "Illegal exception table handler");
      nextOptionalIndex(ConstantPool.CLASS, "Catch type in exception table has bad constant type");
    }
  }

  private void checkLines(Table table) {
    int count = reader.u2();
    reader.require(table.length() == 2 + 4 * count, "LineNumberTable attribute has wrong length");
    reader.expect(4 * count);
    for (int i = 0; i < count; i++) {
      reader.require(reader.u2() < codeLength, "Invalid pc in LineNumberTable");
      reader.skip(2);
    }
  }

  private void checkVariables(Table table, boolean generic) {
    int count = reader.u2();
    if (table.length() != 2 + 10 * count) {
      throw reader.error(table.name() + " has wrong length");
    }
    reader.expect(10 * count);
    for (int i = 0; i < count; i++) {
      int start = reader.u2();
      int length = reader.u2();
      int name = reader.u2();
      int type = reader.u2();
      int slot = reader.u2();
      requireOf(table, start < codeLength, "Invalid start_pc %s in %s", start);
      requireOf(table, start + length <= codeLength, "Invalid length %s in %s", length);
      requireOf(table, pool.tag(name) == UTF8, "Name index %s in %s has bad constant type", name);
      requireOf(
          table, pool.tag(type) == UTF8, "Signature index %s in %s has bad constant type", type);
      names.checkFieldName(name);
      int size = 1;
      if (!generic) {
        names.checkFieldDescriptor(pool.utf8(name), type);
        size = Descriptors.slots(pool.utf8(type).charAt(0));
      }
      requireOf(table, slot + size <= maxLocals, "Invalid index %s in %s", slot);
      (generic ? genericVariables : variables)
          .add((long) name << NAME_SHIFT | (long) start << 32 | (long) length << 16 | slot);
    }
  }

  private void requireOf(Table table, boolean condition, String problem, int number) {
    if (!condition) {
      throw reader.error(problem.formatted(number, table.name()));
    }
  }

  private void matchVariables() {
    Set<Long> declared = new HashSet<>();
    for (Long variable : variables) {
      if (!declared.add(variable)) {
        throw reader.error(
            "Duplicated LocalVariableTable attribute entry for " + quotedName(variable));
      }
    }
    Set<Long> matched = new HashSet<>();
    for (Long variable : genericVariables) {
      if (!declared.contains(variable)) {
        throw FormatReader.plainError(
            "LVTT entry for "
                + quotedName(variable)
                + " in class file "
                + reader.className()
                + " does not match any LVT entry");
      }
      if (!matched.add(variable)) {
        throw reader.error(
            "Duplicated LocalVariableTypeTable attribute entry for " + quotedName(variable));
      }
    }
  }

  private String quotedName(long variable) {
    return "'" + pool.utf8((int) (variable >>> NAME_SHIFT)) + "'";
  }
}
