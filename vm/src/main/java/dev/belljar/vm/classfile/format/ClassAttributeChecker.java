package dev.belljar.vm.classfile.format;

import static dev.belljar.vm.classfile.ConstantPool.CLASS;
import static dev.belljar.vm.classfile.ConstantPool.UTF8;
import static dev.belljar.vm.classfile.format.FormatReader.plainError;
import static org.objectweb.asm.Opcodes.ACC_MODULE;
import static org.objectweb.asm.Opcodes.V1_5;

import dev.belljar.vm.classfile.AccessFlags;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.LinkageFailure;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;

/** The format checks of the attributes that belong to a class as a whole (JVMS 4.7). */
final class ClassAttributeChecker extends AttributeChecker {
  private final int classFlags;

  ClassAttributeChecker(FormatReader reader, ConstantPool pool, NameChecker names, int classFlags) {
    super(reader, pool, names);
    this.classFlags = classFlags;
  }

  /** Checks the flags of the class itself, or those it gives for an inner class. */
  void checkClassFlags(int flags) {
    if ((flags & ACC_MODULE) != 0) {
      throw new LinkageFailure(
          "java/lang/NoClassDefFoundError",
          reader.className() + " is not a class because access_flag ACC_MODULE is set");
    }
    if (!AccessFlags.areLegalForClass(flags, version)) {
      throw plainError(
          "Illegal class modifiers in class "
              + reader.className()
              + ": "
              + AccessFlags.toHex(flags));
    }
  }

  void checkAttributes() {
    Table table = new Table(Owner.CLASS);
    while (table.advance()) {
      switch (table.name()) {
        case "SourceFile" -> {
          reader.require(table.length() == 2, "Wrong SourceFile attribute length");
          table.requireFirst();
          nextIndex(UTF8, "Invalid SourceFile attribute at constant pool index %s");
        }
        case "SourceDebugExtension" -> table.requireFirst();
        case "InnerClasses" -> checkInnerClasses(table);
        case "EnclosingMethod" -> checkEnclosingMethod(table);
        case "BootstrapMethods" -> checkBootstrapMethods(table);
        case "NestHost" -> {
          table.requireFirst();
          reader.require(
              !table.has("NestMembers"), "Conflicting NestMembers and NestHost attributes");
          reader.require(table.length() == 2, "Wrong NestHost attribute length");
          nextIndex(CLASS, "Nest-host class_info_index %s has bad constant type");
        }
        case "NestMembers" -> {
          table.requireFirst();
          reader.require(!table.has("NestHost"), "Conflicting NestHost and NestMembers attributes");
          checkClassList(table, "Nest member class_info_index %s has bad constant type");
        }
        case "PermittedSubclasses" -> {
          table.requireFirst();
          if (Modifier.isFinal(classFlags)) {
            throw plainError(
                "PermittedSubclasses attribute in final class file " + reader.className());
          }
          checkClassList(table, "Permitted subclass class_info_index %s has bad constant type");
        }
        case "Record" -> checkRecord(table);
        default -> table.checkCommon();
      }
    }
    reader.require(
        table.has("BootstrapMethods") || bootstrapMethodsUsed() == 0,
        "Missing BootstrapMethods attribute");
  }

  private void checkClassList(Table table, String problem) {
    reader.expect(table.length());
    int count = reader.u2();
    reader.expect(2 * count);
    for (int i = 0; i < count; i++) {
      nextIndex(CLASS, problem);
    }
    table.requireConsumed("Wrong " + table.name() + " attribute length");
  }

  private void checkInnerClasses(Table table) {
    table.requireFirst();
    reader.expect(table.length());
    int count = reader.u2();
    reader.expect(8 * count);
    Map<Integer, Long> entries = new HashMap<>();
    for (int i = 0; i < count; i++) {
      int inner = nextIndex(CLASS, "inner_class_info_index %s has bad constant type");
      int outer = nextOptionalIndex(CLASS, "outer_class_info_index %s has bad constant type");
      reader.require(
          outer == 0 || !pool.className(outer).startsWith("["), "Outer class is an array class");
      int name = nextOptionalIndex(UTF8, "inner_name_index %s has bad constant type");
      reader.require(inner != outer, "Class is both outer and inner class");
      int flags = AccessFlags.ofInnerClass(reader.u2(), version);
      checkClassFlags(flags);
      Long entry = (long) outer << 32 | (long) name << 16 | flags;
      reader.require(
          !entry.equals(entries.putIfAbsent(inner, entry)) || version < V1_5,
          "Duplicate entry in InnerClasses attribute");
    }
    if (version >= V1_5) {
      table.requireConsumed("Wrong InnerClasses attribute length");
    }
  }

  private void checkEnclosingMethod(Table table) {
    table.requireFirst();
    reader.require(
        table.length() == 4, "Wrong EnclosingMethod attribute length %s", table.length());
    reader.expect(4);
    int owner =
        nextOptionalIndex(
            CLASS, "Invalid or out-of-bounds class index in EnclosingMethod attribute");
    reader.require(owner != 0, "Invalid class index in EnclosingMethod attribute");
    nextOptionalIndex(
        ConstantPool.NAME_AND_TYPE,
        "Invalid or out-of-bounds method index in EnclosingMethod attribute");
  }

  private void checkBootstrapMethods(Table table) {
    table.requireFirst();
    reader.expect(table.length());
    reader.require(
        table.length() >= 2, "Invalid BootstrapMethods attribute length %s", table.length());
    int end = reader.position() + table.length();
    int count = reader.u2();
    reader.require(count >= bootstrapMethodsUsed(), "Short length on BootstrapMethods");
    for (int i = 0; i < count; i++) {
      reader.expect(4);
      nextIndex(ConstantPool.METHOD_HANDLE, "bootstrap_method_index %s has bad constant type");
      int arguments = reader.u2();
      reader.require(
          reader.position() + 2L * arguments <= end,
          "Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value");
      for (int j = 0; j < arguments; j++) {
        int argument = reader.u2();
        reader.require(
            pool.loadableDescriptor(argument) != null,
            "argument_index %s has bad constant type",
            argument);
      }
    }
    table.requireConsumed("Bad length on BootstrapMethods");
  }

  private int bootstrapMethodsUsed() {
    int used = 0;
    for (int index = 1; index < pool.size(); index++) {
      int tag = pool.tag(index);
      if (tag == ConstantPool.DYNAMIC || tag == ConstantPool.INVOKE_DYNAMIC) {
        used = Math.max(used, pool.bootstrapIndex(index) + 1);
      }
    }
    return used;
  }

  private void checkRecord(Table table) {
    table.requireFirst();
    reader.expect(table.length());
    for (int left = reader.u2(); left > 0; left--) {
      reader.expect(6);
      int name = nextIndex(UTF8, "Invalid constant pool index %s for name in Record attribute");
      names.checkFieldName(name);
      int descriptor =
          nextIndex(UTF8, "Invalid constant pool index %s for descriptor in Record attribute");
      names.checkFieldDescriptor(pool.utf8(name), descriptor);
      for (Table attributes = new Table(Owner.COMPONENT); attributes.advance(); ) {
        attributes.checkCommon();
      }
    }
    table.requireConsumed("Record attribute has wrong length");
  }
}
