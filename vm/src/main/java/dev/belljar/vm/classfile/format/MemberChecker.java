package dev.belljar.vm.classfile.format;

import static dev.belljar.vm.classfile.ConstantPool.UTF8;
import static dev.belljar.vm.classfile.format.FormatReader.plainError;
import static org.objectweb.asm.Opcodes.V1_7;

import dev.belljar.vm.classfile.AccessFlags;
import dev.belljar.vm.classfile.ConstantPool;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;

/** The format checks of fields (JVMS 4.5) and methods (JVMS 4.6). */
final class MemberChecker extends AttributeChecker {
  private static final int MAX_PARAMETER_SLOTS = 255;

  /** Comparable, so that a hash set stays fast on names that were chosen to collide. */
  private record Key(String name, String descriptor) implements Comparable<Key> {
    @Override
    public int compareTo(Key other) {
      int byName = name.compareTo(other.name);
      return byName != 0 ? byName : descriptor.compareTo(other.descriptor);
    }

    // Written out because the generated forms cost a cold host an invokedynamic each.
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key && name.equals(key.name) && descriptor.equals(key.descriptor);
    }

    @Override
    public int hashCode() {
      return 31 * name.hashCode() + descriptor.hashCode();
    }
  }

  private final boolean inInterface;
  private final Set<Key> declared = new HashSet<>();

  MemberChecker(FormatReader reader, ConstantPool pool, NameChecker names, boolean inInterface) {
    super(reader, pool, names);
    this.inInterface = inInterface;
  }

  void checkMembers() {
    for (int left = reader.u2(); left > 0; left--) {
      declare("field", checkField());
    }
    for (int left = reader.u2(); left > 0; left--) {
      declare("method", checkMethod());
    }
  }

  private void declare(String kind, Key key) {
    if (!declared.add(key)) {
      String descriptor = key.descriptor.replace('/', '.');
      throw reader.error(
          "Duplicate " + kind + " name \"" + key.name + "\" with signature \"" + descriptor + "\"");
    }
  }

  private Key checkField() {
    reader.expect(8);
    int flags = AccessFlags.ofField(reader.u2());
    if (!AccessFlags.areLegalForField(flags, inInterface, version)) {
      throw plainError(
          "Illegal field modifiers in class "
              + reader.className()
              + ": "
              + AccessFlags.toHex(flags));
    }
    int nameIndex = nextIndex(UTF8, "Invalid constant pool index %s for field name");
    names.checkFieldName(nameIndex);
    int descriptorIndex = nextIndex(UTF8, "Invalid constant pool index %s for field signature");
    Key key = new Key(pool.utf8(nameIndex), pool.utf8(descriptorIndex));
    names.checkFieldDescriptor(key.name, descriptorIndex);
    for (Table table = new Table(Owner.FIELD); table.advance(); ) {
      if (Modifier.isStatic(flags) && table.name().equals("ConstantValue")) {
        reader.require(table.isFirst(), "Duplicate ConstantValue attribute");
        reader.require(
            table.length() == 2, "Invalid ConstantValue field attribute length %s", table.length());
        checkConstantValue(reader.u2(), key.descriptor);
      } else {
        table.checkCommon();
      }
    }
    return key;
  }

  private void checkConstantValue(int index, String descriptor) {
    reader.require(
        index > 0 && index < pool.size(),
        "Bad initial value index %s in ConstantValue attribute",
        index);
    int tag = pool.tag(index);
    String mismatch = "Inconsistent constant value type";
    switch (descriptor.charAt(0)) {
      case 'J' -> reader.require(tag == ConstantPool.LONG, mismatch);
      case 'F' -> reader.require(tag == ConstantPool.FLOAT, mismatch);
      case 'D' -> reader.require(tag == ConstantPool.DOUBLE, mismatch);
      case 'L' ->
          reader.require(
              tag == ConstantPool.STRING && descriptor.equals("Ljava/lang/String;"),
              "Bad string initial value");
      case '[' -> throw reader.error("Unable to set initial value " + index);
      default -> reader.require(tag == ConstantPool.INTEGER, mismatch);
    }
  }

  private Key checkMethod() {
    reader.expect(8);
    int writtenFlags = reader.u2();
    int nameIndex = nextIndex(UTF8, "Illegal constant pool index %s for method name");
    names.checkMethodName(nameIndex);
    int descriptorIndex = nextIndex(UTF8, "Illegal constant pool index %s for method signature");
    Key key = new Key(pool.utf8(nameIndex), pool.utf8(descriptorIndex));
    int flags = AccessFlags.ofMethod(writtenFlags, key.name, version);
    checkMethodFlags(writtenFlags, key.name);
    boolean takesNothing = version >= V1_7 && key.name.equals("<clinit>");
    if (key.name.startsWith("<")
        && !(takesNothing ? key.descriptor.equals("()V") : key.descriptor.endsWith("V"))) {
      throw names.illegalDescriptor("Method", key.name, key.descriptor);
    }
    int slots =
        names.checkMethodDescriptor(key.name, descriptorIndex) + (Modifier.isStatic(flags) ? 0 : 1);
    reader.require(slots <= MAX_PARAMETER_SLOTS, "Too many arguments in method signature");
    checkMethodAttributes(flags, slots);
    return key;
  }

  private void checkMethodFlags(int flags, String name) {
    if (name.equals("<clinit>")) {
      reader.require(version < V1_7 || Modifier.isStatic(flags), "Method <clinit> is not static");
    } else if (!(inInterface
        ? AccessFlags.areLegalForInterfaceMethod(flags, version)
        : AccessFlags.areLegalForClassMethod(flags, name, version))) {
      throw plainError(
          "Method "
              + name
              + " in class "
              + reader.className()
              + " has illegal modifiers: "
              + AccessFlags.toHex(flags));
    } else if (inInterface && name.equals("<init>")) {
      throw plainError(
          "Interface cannot have a method named <init>, class file " + reader.className());
    }
  }

  private void checkMethodAttributes(int flags, int parameterSlots) {
    boolean needsCode = !Modifier.isNative(flags) && !Modifier.isAbstract(flags);
    Table table = new Table(Owner.METHOD);
    while (table.advance()) {
      switch (table.name()) {
        case "Code" -> {
          reader.require(needsCode, "Code attribute in native or abstract methods");
          table.requireFirst();
          new CodeChecker(reader, pool, names).check(parameterSlots, table);
        }
        case "Exceptions" -> {
          table.requireFirst();
          int count = reader.u2();
          reader.expect(2 * count);
          for (int i = 0; i < count; i++) {
            nextIndex(ConstantPool.CLASS, "Exception name has bad type at constant pool %s");
          }
          table.requireConsumed("Exceptions attribute has wrong length");
        }
        case "MethodParameters" -> {
          table.requireFirst();
          if (table.length() != 1 + 4 * reader.u1()) {
            throw plainError(
                "Invalid MethodParameters method attribute length "
                    + Integer.toUnsignedString(table.length())
                    + " in class file");
          }
        }
        case "RuntimeVisibleParameterAnnotations",
            "RuntimeInvisibleParameterAnnotations",
            "AnnotationDefault" ->
            table.requireFirstOfOwner();
        default -> table.checkCommon();
      }
    }
    reader.require(
        !needsCode || table.has("Code"),
        "Absent Code attribute in method that is not native or abstract");
  }
}
