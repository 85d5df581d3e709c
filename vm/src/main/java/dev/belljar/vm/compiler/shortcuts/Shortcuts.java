package dev.belljar.vm.compiler.shortcuts;

import static dev.belljar.vm.compiler.shortcuts.Shortcut.reading;
import static dev.belljar.vm.compiler.shortcuts.Shortcut.writing;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table of {@link Shortcut}s. */
public final class Shortcuts {
  public static final long DECLINED = Long.MIN_VALUE;

  /** The most bytes that a shortcut works through, which takes well under a millisecond. */
  static final int MAX_BYTES = 1 << 18;

  // Not annotations: the host would spin classes to read them, while a guest waits for its first
  // compilation.
  private static final Map<String, Shortcut> BY_JDK_METHOD =
      index(
          writing(
              "java/lang/System.arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V",
              ArrayShortcuts.class,
              "arraycopy"),
          reading(
              "jdk/internal/util/ArraysSupport.vectorizedMismatch(Ljava/lang/Object;JLjava/lang/Object;JII)I",
              ArrayShortcuts.class,
              "vectorizedMismatch"),
          reading(
              "jdk/internal/util/ArraysSupport.vectorizedHashCode(Ljava/lang/Object;IIII)I",
              ArrayShortcuts.class,
              "vectorizedHashCode"),
          writing("java/util/Arrays.fill([II)V", ArrayShortcuts.class, "fillInts"),
          writing("java/util/Arrays.fill([BB)V", ArrayShortcuts.class, "fillBytes"),
          writing(
              "java/lang/reflect/Array.newArray(Ljava/lang/Class;I)Ljava/lang/Object;",
              ArrayShortcuts.class,
              "newArray"),
          writing("java/lang/Object.clone()Ljava/lang/Object;", ArrayShortcuts.class, "cloneArray"),
          writing(
              "java/math/BigInteger.implMultiplyToLen([II[II[I)[I",
              BigIntegerShortcuts.class,
              "multiply"),
          writing(
              "java/math/BigInteger.implSquareToLen([II[II)[I",
              BigIntegerShortcuts.class,
              "square"),
          writing(
              "java/math/BigInteger.implMulAdd([I[IIII)I",
              BigIntegerShortcuts.class,
              "multiplyAndAdd"),
          reading(
              "java/lang/Class.isAssignableFrom(Ljava/lang/Class;)Z",
              ClassShortcuts.class,
              "isAssignableFrom"),
          writing(
              "sun/security/provider/DigestBase.implCompressMultiBlock0([BII)I",
              DigestShortcuts.class,
              "compressAll"),
          writing("sun/security/provider/MD5.implCompress0([BI)V", DigestShortcuts.class, "md5"),
          writing("sun/security/provider/SHA.implCompress0([BI)V", DigestShortcuts.class, "sha1"),
          writing(
              "sun/security/provider/SHA2.implCompress0([BI)V", DigestShortcuts.class, "sha256"),
          writing(
              "sun/security/provider/SHA5.implCompress0([BI)V", DigestShortcuts.class, "sha512"),
          reading("java/lang/StringLatin1.equals([B[B)Z", StringShortcuts.class, "equalBytes"),
          reading("java/lang/StringLatin1.compareTo([B[B)I", StringShortcuts.class, "compareTo"),
          reading(
              "java/lang/StringLatin1.indexOfChar([BIII)I", StringShortcuts.class, "indexOfChar"),
          reading("java/lang/StringLatin1.indexOf([BI[BII)I", StringShortcuts.class, "indexOf"),
          reading(
              "java/lang/StringCoding.countPositives([BII)I",
              StringShortcuts.class,
              "countPositives"),
          writing("java/lang/StringLatin1.inflate([BI[CII)V", StringShortcuts.class, "inflate"),
          writing("java/lang/StringUTF16.compress([CI[BII)I", StringShortcuts.class, "compress"),
          writing(
              "java/lang/StringCoding.implEncodeAsciiArray([CI[BII)I",
              StringShortcuts.class,
              "encodeAscii"));
  private static final Set<String> JDK_CLASSES = jdkClasses();

  private Shortcuts() {}

  private static Map<String, Shortcut> index(Shortcut... shortcuts) {
    Map<String, Shortcut> all = new HashMap<>();
    for (Shortcut each : shortcuts) all.put(each.jdkMethod(), each);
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

  public static @Nullable Shortcut find(VmMethod method) {
    VmClass holder = method.holder();
    if (!holder.realm().isEngineWide() || !JDK_CLASSES.contains(holder.name())) return null;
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
