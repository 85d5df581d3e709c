package dev.belljar.vm.classfile;

import static dev.belljar.vm.classfile.BigEndian.s4;
import static dev.belljar.vm.classfile.BigEndian.u2;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The constant pool (JVMS 4.4), read in place from the class file's bytes. Apart from {@link #tag},
 * an accessor expects an index of the kind it reads.
 */
public final class ConstantPool {
  public static final int UTF8 = 1;
  public static final int INTEGER = 3;
  public static final int FLOAT = 4;
  public static final int LONG = 5;
  public static final int DOUBLE = 6;
  public static final int CLASS = 7;
  public static final int STRING = 8;
  public static final int FIELD_REF = 9;
  public static final int METHOD_REF = 10;
  public static final int INTERFACE_METHOD_REF = 11;
  public static final int NAME_AND_TYPE = 12;
  public static final int METHOD_HANDLE = 15;
  public static final int METHOD_TYPE = 16;
  public static final int DYNAMIC = 17;
  public static final int INVOKE_DYNAMIC = 18;
  public static final int MODULE = 19;
  public static final int PACKAGE = 20;

  private static final int MAJOR_VERSION_OFFSET = 6;
  private static final int COUNT_OFFSET = 8;

  public final byte[] bytes;

  /** The offset of the class's access flags, which follow the pool. */
  public final int end;

  /** Where each entry starts, after its tag; 0 for a slot that holds no entry. */
  private final int[] offsets;

  /** Decoded Utf8 entries. Threads race to fill these, and all write equal values. */
  private final @Nullable String[] texts;

  /** Indexes a pool whose tags are known and whose entries lie within the bytes. */
  public ConstantPool(byte[] bytes) {
    int count = u2(bytes, COUNT_OFFSET);
    this.bytes = bytes;
    this.offsets = new int[count];
    this.texts = new String[count];
    int position = COUNT_OFFSET + 2;
    for (int index = 1; index < count; index++) {
      int tag = bytes[position++];
      offsets[index] = position;
      position += tag == UTF8 ? 2 + u2(bytes, position) : entrySize(tag);
      if (tag == LONG || tag == DOUBLE) {
        index++;
      }
    }
    this.end = position;
  }

  /** The size after the tag of any entry but a Utf8. */
  public static int entrySize(int tag) {
    return switch (tag) {
      case CLASS, STRING, METHOD_TYPE, MODULE, PACKAGE -> 2;
      case METHOD_HANDLE -> 3;
      case LONG, DOUBLE -> 8;
      default -> 4;
    };
  }

  /** One more than the highest index. */
  public int size() {
    return offsets.length;
  }

  /** The kind of an entry; 0 for an unusable slot or an index outside the pool. */
  public int tag(int index) {
    return index <= 0 || index >= offsets.length || offsets[index] == 0
        ? 0
        : bytes[offsets[index] - 1];
  }

  public String utf8(int index) {
    String text = texts[index];
    if (text == null) {
      text = decode(offsets[index]);
      texts[index] = text;
    }
    return text;
  }

  private String decode(int offset) {
    int length = u2(bytes, offset);
    String ascii = new String(bytes, offset + 2, length, US_ASCII);
    if (ascii.indexOf(0xfffd) < 0) {
      return ascii;
    }
    try {
      return new DataInputStream(new ByteArrayInputStream(bytes, offset, length + 2)).readUTF();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The bits of an Integer or Float entry. */
  public int intBits(int index) {
    return s4(bytes, offsets[index]);
  }

  /** The bits of a Long or Double entry. */
  public long longBits(int index) {
    return (long) intBits(index) << 32 | Integer.toUnsignedLong(s4(bytes, offsets[index] + 4));
  }

  /** The internal name in a Class entry; for an array class, its descriptor. */
  public String className(int index) {
    return utf8(firstIndex(index));
  }

  public String string(int index) {
    return utf8(firstIndex(index));
  }

  /** The descriptor in a MethodType entry. */
  public String methodType(int index) {
    return utf8(firstIndex(index));
  }

  /** The Class entry of a field or method reference. */
  public int memberClassIndex(int index) {
    return firstIndex(index);
  }

  /** The name in a field or method reference, or in a Dynamic or InvokeDynamic entry. */
  public String memberName(int index) {
    return utf8(firstIndex(secondIndex(index)));
  }

  /** The descriptor in a field or method reference, or in a Dynamic or InvokeDynamic entry. */
  public String memberDescriptor(int index) {
    return utf8(memberDescriptorIndex(index));
  }

  /** The Utf8 entry that holds {@link #memberDescriptor}. */
  public int memberDescriptorIndex(int index) {
    return secondIndex(secondIndex(index));
  }

  /** Where a Dynamic or InvokeDynamic entry points in {@link ClassAttributes#bootstrapMethods}. */
  public int bootstrapIndex(int index) {
    return firstIndex(index);
  }

  /** The kind of a MethodHandle entry (JVMS table 5.4.3.5-A). */
  public int referenceKind(int index) {
    return bytes[offsets[index]] & 0xff;
  }

  /** The field or method reference of a MethodHandle entry. */
  public int referenceIndex(int index) {
    return u2(bytes, offsets[index] + 1);
  }

  /** The type of the value that an entry loads (JVMS table 4.4-C); null if it is not loadable. */
  public @Nullable String loadableDescriptor(int index) {
    return switch (tag(index)) {
      case INTEGER -> "I";
      case FLOAT -> "F";
      case LONG -> "J";
      case DOUBLE -> "D";
      case CLASS -> "Ljava/lang/Class;";
      case STRING -> "Ljava/lang/String;";
      case METHOD_HANDLE -> "Ljava/lang/invoke/MethodHandle;";
      case METHOD_TYPE -> "Ljava/lang/invoke/MethodType;";
      case DYNAMIC -> memberDescriptor(index);
      default -> null;
    };
  }

  public int thisClassIndex() {
    return u2(bytes, end + 2);
  }

  /** The class file with each of its texts mapped. All indices stay as they are. */
  public byte[] withTexts(UnaryOperator<String> mapping) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    int copied = 0;
    try (DataOutputStream out = new DataOutputStream(file)) {
      for (int index = 1; index < offsets.length; index++) {
        if (tag(index) != UTF8) continue;
        String text = mapping.apply(utf8(index));
        if (text.equals(utf8(index))) continue;
        out.write(bytes, copied, offsets[index] - copied);
        out.writeUTF(text);
        copied = offsets[index] + 2 + u2(bytes, offsets[index]);
      }
      out.write(bytes, copied, bytes.length - copied);
    } catch (IOException tooLong) {
      throw new LinkageFailure("java/lang/ClassFormatError", tooLong.toString());
    }
    return file.toByteArray();
  }

  /** Whether every index into the other pool means the same in this one. */
  public boolean startsWith(ConstantPool other) {
    int first = COUNT_OFFSET + 2;
    return other.end <= end
        && Arrays.equals(bytes, first, other.end, other.bytes, first, other.end);
  }

  public int majorVersion() {
    return u2(bytes, MAJOR_VERSION_OFFSET);
  }

  /** The first of the indices that an entry holds. */
  public int firstIndex(int index) {
    return u2(bytes, offsets[index]);
  }

  public int secondIndex(int index) {
    return u2(bytes, offsets[index] + 2);
  }

  /** The Utf8 entry whose index is stored at an offset of the class file. */
  public String utf8At(int offset) {
    return utf8(u2(bytes, offset));
  }
}
