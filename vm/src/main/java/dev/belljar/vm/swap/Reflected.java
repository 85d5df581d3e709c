package dev.belljar.vm.swap;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.stack.StackCursor;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a swappable guest has read of its classes by reflection. A framework reads a class once, and
 * so never learns of a later change.
 */
public final class Reflected {
  /** A list that reflection gives whole. */
  public enum Part {
    ANNOTATIONS,
    FIELDS,
    METHODS,
    CONSTRUCTORS
  }

  private final Map<VmClass, Set<Part>> parts = new WeakHashMap<>();
  private final Set<VmClass> launched = Collections.newSetFromMap(new WeakHashMap<>());

  private Reflected() {}

  private static Reflected of(GuestThread thread) {
    return thread.isolate().attachment(Reflected.class, Reflected::new);
  }

  public static void note(GuestThread thread, VmClass type, Part part) {
    if (type.isOfImage() || !thread.isolate().options().swappable()) return;
    Reflected reflected = of(thread);
    String asker = askerOf(thread);
    synchronized (reflected) {
      // The JDK looks up main and values by name, which no other change concerns.
      if (asker.equals("findMainMethod")) reflected.launched.add(type);
      else if (!asker.equals("getEnumConstantsShared"))
        reflected.parts.computeIfAbsent(type, _ -> EnumSet.noneOf(Part.class)).add(part);
    }
  }

  private static String askerOf(GuestThread thread) {
    StackCursor cursor = new StackCursor(thread);
    for (Position each; (each = cursor.next()) != null && each.method().holder().isOfImage(); ) {
      String name = each.method().name();
      if (name.equals("findMainMethod") || name.equals("getEnumConstantsShared")) return name;
    }
    return "";
  }

  /** Whether the class's {@code main} is the program's. */
  static boolean isLaunched(GuestThread thread, VmClass type) {
    Reflected reflected = of(thread);
    synchronized (reflected) {
      return reflected.launched.contains(type);
    }
  }

  /** Names a declaration that differs between the files, and that a reader of the class missed. */
  static @Nullable String changedIn(
      GuestThread thread, VmClass type, ClassFile before, ClassFile after) {
    Reflected reflected = of(thread);
    Set<Part> read;
    synchronized (reflected) {
      read = Set.copyOf(reflected.parts.getOrDefault(type, Set.of()));
    }
    if (read.isEmpty()) return null;
    Map<String, String> older = Declarations.of(before.bytes(), read);
    Map<String, String> newer = Declarations.of(after.bytes(), read);
    Map<String, String> differing = new LinkedHashMap<>(newer);
    differing.putAll(older);
    differing.keySet().removeIf(text -> older.containsKey(text) && newer.containsKey(text));
    return differing.values().stream().findFirst().orElse(null);
  }
}
