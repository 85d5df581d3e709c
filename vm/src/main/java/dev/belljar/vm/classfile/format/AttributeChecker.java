package dev.belljar.vm.classfile.format;

import static dev.belljar.vm.classfile.ConstantPool.UTF8;

import dev.belljar.vm.classfile.AttributeTable;
import dev.belljar.vm.classfile.ConstantPool;
import java.util.HashSet;
import java.util.Set;

/** What the checks of the different attribute tables (JVMS 4.7) have in common. */
abstract class AttributeChecker {
  /** What a table belongs to, with HotSpot's phrases for faults that any table can have. */
  enum Owner {
    CLASS(
        "Attribute name has bad constant pool index %s",
        "", "classfile", "Wrong Signature attribute length %s"),
    FIELD(
        "Invalid field attribute index %s",
        " for field", "field", "Wrong size %s for field's Signature attribute"),
    METHOD(
        "Invalid method attribute name index %s",
        " for method", "method", "Invalid Signature attribute length %s"),
    CODE("Invalid code attribute name index %s", "", "", ""),
    COMPONENT(
        "Invalid Record attribute name index %s",
        " for Record component", "", "Invalid Signature attribute length %s in Record component");

    private final String badName;
    private final String suffix;
    private final String noun;
    private final String badSignatureLength;

    Owner(String badName, String suffix, String noun, String badSignatureLength) {
      this.badName = badName;
      this.suffix = suffix;
      this.noun = noun;
      this.badSignatureLength = badSignatureLength;
    }
  }

  final FormatReader reader;
  final ConstantPool pool;
  final NameChecker names;
  final int version;

  AttributeChecker(FormatReader reader, ConstantPool pool, NameChecker names) {
    this.reader = reader;
    this.pool = pool;
    this.names = names;
    this.version = pool.majorVersion();
  }

  /** Reads an index that must have a tag. */
  final int nextIndex(int tag, String problem) {
    int index = reader.u2();
    reader.require(pool.tag(index) == tag, problem, index);
    return index;
  }

  /** Reads an index that must be 0 or have a tag. */
  final int nextOptionalIndex(int tag, String problem) {
    int index = reader.u2();
    reader.require(index == 0 || pool.tag(index) == tag, problem, index);
    return index;
  }

  /**
   * A walk over one table. Each step leaves the reader at the start of a body, and the next step
   * goes on from its declared end, however much of it was read.
   */
  final class Table {
    private final Owner owner;
    private final Set<String> seen = new HashSet<>();
    private int left = reader.u2();
    private int body = reader.position();
    private int length;
    private String name = "";

    Table(Owner owner) {
      this.owner = owner;
    }

    /** Moves to the next attribute that this version defines, or past the table. */
    boolean advance() {
      while (true) {
        reader.seek(body);
        reader.skip(length);
        if (left-- == 0) {
          return false;
        }
        reader.expect(6);
        name = pool.utf8(nextIndex(UTF8, owner.badName));
        length = reader.u4();
        body = reader.position();
        if (AttributeTable.isDefined(name, version)) {
          return true;
        }
      }
    }

    String name() {
      return name;
    }

    /** The declared length, which may be absurd until {@link #advance} has passed it. */
    int length() {
      return length;
    }

    boolean has(String attribute) {
      return seen.contains(attribute);
    }

    /** Records the attribute, and tells whether it is the first of its name. */
    boolean isFirst() {
      return seen.add(name);
    }

    void requireFirst() {
      requireFirst("");
    }

    private void requireFirst(String suffix) {
      if (!isFirst()) {
        throw reader.error("Multiple " + name + " attributes" + suffix);
      }
    }

    void requireFirstOfOwner() {
      requireFirst(owner.suffix);
    }

    /** Fails unless the reader has consumed the body exactly. */
    void requireConsumed(String problem) {
      reader.require(reader.position() - body == length, problem);
    }

    /** Checks an attribute that means the same wherever it stands, and ignores any other. */
    void checkCommon() {
      switch (name) {
        case "Synthetic", "Deprecated" -> {
          if (length != 0 && owner != Owner.COMPONENT) {
            throw reader.error(
                "Invalid "
                    + name
                    + " "
                    + owner.noun
                    + " attribute length "
                    + Integer.toUnsignedString(length));
          }
        }
        case "Signature" -> {
          requireFirstOfOwner();
          reader.require(length == 2, owner.badSignatureLength, length);
          nextIndex(
              UTF8,
              owner == Owner.CLASS
                  ? "Invalid constant pool index %s in Signature attribute"
                  : "Invalid Signature attribute at constant pool index %s");
        }
        case "RuntimeVisibleAnnotations",
            "RuntimeInvisibleAnnotations",
            "RuntimeVisibleTypeAnnotations",
            "RuntimeInvisibleTypeAnnotations" ->
            requireFirstOfOwner();
        default -> {}
      }
    }
  }
}
