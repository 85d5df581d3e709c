package dev.belljar.vm.compiler.intrinsics;

import static dev.belljar.vm.compiler.intrinsics.PartialIntrinsic.allocating;
import static dev.belljar.vm.compiler.intrinsics.PartialIntrinsic.reading;
import static dev.belljar.vm.compiler.intrinsics.PartialIntrinsic.writing;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.UpperLayers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table of {@link PartialIntrinsic}s. */
public final class PartialIntrinsics {
  public static final long DECLINED = UpperLayers.Shortcuts.DECLINED;

  /** The most bytes that an intrinsic works through, which takes well under a millisecond. */
  static final int MAX_BYTES = 1 << 18;

  // This is a table and not annotations, because the host would spin classes to read those
  // while a guest waits for its first compilation.
  private static final Map<String, PartialIntrinsic> BY_JDK_METHOD =
      index(
          writing(
              "java/lang/System.arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V",
              ArrayIntrinsics.class,
              "arraycopy"),
          reading(
              "jdk/internal/util/ArraysSupport.vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I",
              ArrayIntrinsics.class,
              "vectorizedMismatch"),
          reading(
              "jdk/internal/util/ArraysSupport.vectorizedHashCode(Ljava/lang/Object;IIII)I",
              ArrayIntrinsics.class,
              "vectorizedHashCode"),
          writing("java/util/Arrays.fill([II)V", ArrayIntrinsics.class, "fillInts"),
          writing("java/util/Arrays.fill([BB)V", ArrayIntrinsics.class, "fillBytes"),
          writing(
              "java/util/DualPivotQuicksort.sort(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V",
              SortIntrinsics.class,
              "ints"),
          writing(
              "java/util/DualPivotQuicksort.sort(Ljava/util/DualPivotQuicksort$Sorter;[JIII)V",
              SortIntrinsics.class,
              "longs"),
          allocating(
              "java/lang/reflect/Array.newArray(Ljava/lang/Class;I)Ljava/lang/Object;",
              ArrayIntrinsics.class,
              "newArray"),
          allocating(
              "java/lang/Object.clone()Ljava/lang/Object;", ArrayIntrinsics.class, "cloneObject"),
          writing(
              "java/math/BigInteger.implMultiplyToLen([II[II[I)[I",
              BigIntegerIntrinsics.class,
              "multiply"),
          writing(
              "java/math/BigInteger.implSquareToLen([II[II)[I",
              BigIntegerIntrinsics.class,
              "square"),
          writing(
              "java/math/BigInteger.implMulAdd([I[IIII)I",
              BigIntegerIntrinsics.class,
              "multiplyAndAdd"),
          reading(
              "java/lang/Class.isAssignableFrom(Ljava/lang/Class;)Z",
              ClassIntrinsics.class,
              "isAssignableFrom"),
          writing(
              "sun/security/provider/DigestBase.implCompressMultiBlock0([BII)I",
              DigestIntrinsics.class,
              "compressAll"),
          writing("sun/security/provider/MD5.implCompress0([BI)V", DigestIntrinsics.class, "md5"),
          writing("sun/security/provider/SHA.implCompress0([BI)V", DigestIntrinsics.class, "sha1"),
          writing(
              "sun/security/provider/SHA2.implCompress0([BI)V", DigestIntrinsics.class, "sha256"),
          writing(
              "sun/security/provider/SHA5.implCompress0([BI)V", DigestIntrinsics.class, "sha512"),
          reading("java/lang/StringLatin1.equals([B[B)Z", StringIntrinsics.class, "equalBytes"),
          reading("java/lang/StringLatin1.compareTo([B[B)I", StringIntrinsics.class, "compareTo"),
          reading(
              "java/lang/StringLatin1.indexOfChar([BIII)I", StringIntrinsics.class, "indexOfChar"),
          reading("java/lang/StringLatin1.indexOf([BI[BII)I", StringIntrinsics.class, "indexOf"),
          reading(
              "java/lang/StringCoding.countPositives([BII)I",
              StringIntrinsics.class,
              "countPositives"),
          writing("java/lang/StringLatin1.inflate([BI[CII)V", StringIntrinsics.class, "inflate"),
          writing("java/lang/StringUTF16.compress([CI[BII)I", StringIntrinsics.class, "compress"),
          writing(
              "java/lang/StringCoding.implEncodeAsciiArray([CI[BII)I",
              StringIntrinsics.class,
              "encodeAscii"));
  private static final Set<String> JDK_CLASSES = jdkClasses();

  private PartialIntrinsics() {}

  private static Map<String, PartialIntrinsic> index(PartialIntrinsic... intrinsics) {
    Map<String, PartialIntrinsic> all = new HashMap<>();
    for (PartialIntrinsic each : intrinsics) all.put(each.jdkMethod(), each);
    return Map.copyOf(all);
  }

  private static Set<String> jdkClasses() {
    Set<String> names = new HashSet<>();
    for (String method : jdkMethods()) names.add(method.substring(0, method.indexOf('.')));
    return Set.copyOf(names);
  }

  public static Set<String> jdkMethods() {
    return BY_JDK_METHOD.keySet();
  }

  public static @Nullable PartialIntrinsic find(VmMethod method) {
    VmClass holder = method.holder();
    if (!holder.isOfImage() || !JDK_CLASSES.contains(holder.name())) return null;
    return BY_JDK_METHOD.get(holder.name() + "." + method.name() + method.descriptor());
  }

  /** The length of an array; zero for null. */
  static int length(Mutator thread, @Ref int array) {
    return Raw.UNSAFE.getInt(null, thread.pointer(array) + Layout.ARRAY_LENGTH);
  }

  /**
   * The pointer to a run of elements, or zero unless the array has them all and they are few
   * enough. The run is shorter than the block's slack, so it lies in the block wherever it starts.
   */
  static long range(Mutator thread, @Ref int array, int from, int count, int shift) {
    if (array == 0
        || (from | count) < 0
        || count > MAX_BYTES >> shift
        || (long) from + count > length(thread, array)) return 0;
    return thread.elementPointer(array, (long) from << shift) + Layout.ARRAY_ELEMENTS;
  }
}
