package dev.belljar.vm.compiler.shortcuts;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Mutator;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.memory.Ref;
import java.lang.reflect.Method;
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

  private static final Map<String, Method> BY_JDK_METHOD =
      index(
          ArrayShortcuts.class,
          StringShortcuts.class,
          BigIntegerShortcuts.class,
          DigestShortcuts.class,
          ClassShortcuts.class);
  private static final Set<String> JDK_CLASSES = jdkClasses();

  private Shortcuts() {}

  private static Map<String, Method> index(Class<?>... providers) {
    Map<String, Method> all = new HashMap<>();
    for (Class<?> provider : providers) {
      for (Method method : provider.getDeclaredMethods()) {
        Shortcut shortcut = method.getAnnotation(Shortcut.class);
        if (shortcut != null) all.put(shortcut.value(), method);
      }
    }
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

  public static @Nullable Method find(VmMethod method) {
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
