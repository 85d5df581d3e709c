package dev.belljar.vm.classes;

import dev.belljar.vm.bytecode.Decoder;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.memory.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives offsets to a class's fields. Instance fields follow those of the superclass, largest first.
 * Statics follow the fields of {@code Class} in the mirror, with a slot for each constant that is
 * an object and so differs between isolates.
 */
public final class ClassLayout {
  /**
   * A call site, or a call of a signature-polymorphic method, keeps an invoker and its appendix.
   */
  public static final int CALL_SITE_SIZE = 2 * Layout.REFERENCE_SIZE;

  private static final int[] NONE = {};

  private final int fieldsEnd;
  private final int[] referenceOffsets;
  private final int[] constantOffsets;
  private final int[] firstCallSiteOffsets;
  private final int mirrorReferenceCount;
  private final int mirrorSize;

  /** The layout of an array or primitive class. */
  ClassLayout() {
    fieldsEnd = Layout.FIRST_FIELD;
    referenceOffsets = NONE;
    constantOffsets = NONE;
    firstCallSiteOffsets = NONE;
    mirrorReferenceCount = 0;
    mirrorSize = Layout.MIRROR_STATICS;
  }

  ClassLayout(ClassFile file, VmField[] fields, @Nullable ClassLayout inherited, Shape shape) {
    int start =
        shape == Shape.MIRROR
            ? Layout.MIRROR_FIRST_FIELD
            : inherited == null ? Layout.FIRST_FIELD : inherited.fieldsEnd;
    int referencesStart = (start + 3) & -4;
    int referencesEnd = placeReferences(fields, false, referencesStart);
    int added = (referencesEnd - referencesStart) / Layout.REFERENCE_SIZE;
    fieldsEnd = placePrimitives(fields, false, added == 0 ? start : referencesEnd);
    int[] before = inherited == null ? NONE : inherited.referenceOffsets;
    referenceOffsets = Arrays.copyOf(before, before.length + added);
    for (int i = 0; i < added; i++)
      referenceOffsets[before.length + i] = referencesStart + i * Layout.REFERENCE_SIZE;

    int offset = placeReferences(fields, true, Layout.MIRROR_STATICS);
    ConstantPool pool = file.pool();
    constantOffsets = new int[pool.size()];
    for (int i = 1; i < pool.size(); i++) {
      constantOffsets[i] = offset;
      offset += constantSize(pool, i);
    }
    firstCallSiteOffsets =
        file.attributes().bootstrapMethods().isEmpty() ? NONE : new int[file.methods().size()];
    for (int i = 0; i < firstCallSiteOffsets.length && offset <= Layout.MAX_FIELD_OFFSET; i++) {
      firstCallSiteOffsets[i] = offset;
      CodeAttribute code = file.methods().get(i).code();
      if (code != null) offset += CALL_SITE_SIZE * Decoder.countDynamicCalls(code.code());
    }
    mirrorReferenceCount = (offset - Layout.MIRROR_STATICS) / Layout.REFERENCE_SIZE;
    mirrorSize = (int) Layout.align(placePrimitives(fields, true, offset));

    int limit = shape == Shape.MIRROR ? Layout.MIRROR_STATICS : Layout.MAX_FIELD_OFFSET;
    if (fieldsEnd > limit || mirrorSize > Layout.MAX_FIELD_OFFSET) {
      throw new LinkageFailure(
          "java/lang/LinkageError",
          "The fields or constants of " + file.name() + " need more than " + limit + " bytes");
    }
  }

  private ClassLayout(ClassLayout smaller, int fieldsEnd, int[] referenceOffsets) {
    this.fieldsEnd = fieldsEnd;
    this.referenceOffsets = referenceOffsets;
    constantOffsets = smaller.constantOffsets;
    firstCallSiteOffsets = smaller.firstCallSiteOffsets;
    mirrorReferenceCount = smaller.mirrorReferenceCount;
    mirrorSize = smaller.mirrorSize;
  }

  /** This layout with more instance fields, which it places from {@code start} on. */
  public ClassLayout with(VmField[] added, int start) {
    int first = (start + 3) & -4;
    int referencesEnd = placeReferences(added, false, first);
    int count = referenceOffsets.length;
    int[] all =
        Arrays.copyOf(referenceOffsets, count + (referencesEnd - first) / Layout.REFERENCE_SIZE);
    for (int i = count; i < all.length; i++) all[i] = first + (i - count) * Layout.REFERENCE_SIZE;
    return new ClassLayout(this, placePrimitives(added, false, referencesEnd), all);
  }

  /** This layout with just these instance fields. Its objects get no smaller. */
  public ClassLayout of(List<VmField> fields, ToIntFunction<VmField> offsets) {
    int end = fieldsEnd;
    for (VmField field : fields)
      end = Math.max(end, offsets.applyAsInt(field) + field.kind().size());
    Stream<VmField> references = fields.stream().filter(field -> field.kind() == Kind.REFERENCE);
    return new ClassLayout(this, end, references.mapToInt(offsets).toArray());
  }

  /** This layout, for objects as large as the other's. */
  public ClassLayout paddedTo(ClassLayout other) {
    return new ClassLayout(this, other.fieldsEnd, referenceOffsets);
  }

  /** The first offset that no instance field uses. */
  public int fieldsEnd() {
    return fieldsEnd;
  }

  private static int constantSize(ConstantPool pool, int index) {
    return switch (pool.tag(index)) {
      case ConstantPool.STRING,
          ConstantPool.METHOD_TYPE,
          ConstantPool.METHOD_HANDLE,
          ConstantPool.DYNAMIC ->
          Layout.REFERENCE_SIZE;
      case ConstantPool.METHOD_REF ->
          VmMethod.declaresPolymorphicMethods(pool.className(pool.memberClassIndex(index)))
              ? CALL_SITE_SIZE
              : 0;
      default -> 0;
    };
  }

  private static int placeReferences(VmField[] fields, boolean statics, int start) {
    int offset = start;
    for (VmField field : fields) {
      if (field.isStatic() == statics && field.kind() == Kind.REFERENCE) {
        field.placeAt(offset);
        offset += Layout.REFERENCE_SIZE;
      }
    }
    return offset;
  }

  private static int placePrimitives(VmField[] fields, boolean statics, int start) {
    int end = start;
    int gap = 0;
    int gapEnd = 0;
    for (int size = Long.BYTES; size > 0; size /= 2) {
      for (VmField field : fields) {
        if (field.isStatic() != statics
            || field.kind() == Kind.REFERENCE
            || field.kind().size() != size) continue;
        // Only the first field needs padding. Smaller ones fill that gap from its aligned end.
        if (gapEnd - size >= gap) {
          gapEnd -= size;
          field.placeAt(gapEnd);
          continue;
        }
        int offset = (end + size - 1) & -size;
        if (offset != end) {
          gap = end;
          gapEnd = offset;
        }
        field.placeAt(offset);
        end = offset + size;
      }
    }
    return end;
  }

  public int instanceSize() {
    return (int) Layout.align(fieldsEnd);
  }

  /** The offsets of all reference fields of an instance, inherited ones first. Do not modify. */
  public int[] referenceOffsets() {
    return referenceOffsets;
  }

  public int mirrorSize() {
    return mirrorSize;
  }

  /** The number of references that start at {@link Layout#MIRROR_STATICS}. */
  public int mirrorReferenceCount() {
    return mirrorReferenceCount;
  }

  /**
   * The mirror's slot for a string, method type, method handle, dynamic constant or polymorphic
   * call.
   */
  public int constantOffset(int poolIndex) {
    return constantOffsets[poolIndex];
  }

  /** The mirror's slots for the given {@code invokedynamic} instruction of a method. */
  public int callSiteOffset(int methodIndex, int ordinal) {
    return firstCallSiteOffsets[methodIndex] + ordinal * CALL_SITE_SIZE;
  }
}
