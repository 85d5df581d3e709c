package dev.belljar.vm.classes;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All supertypes of a class, in tables that answer a subtype check without a search. */
final class Ancestry {
  /** Superclasses up to this depth are found with one load. */
  private static final int DISPLAY_SIZE = 8;

  private static final VmClass[] NO_CLASSES = {};

  private final VmClass type;
  private final int depth;
  private final VmClass[] display;

  final VmClass[] interfaces;
  private final long interfaceBits;

  /** For each bit that is set there, in order, one of the interfaces that set it. */
  private final VmClass[] interfacesByBit;

  Ancestry(VmClass type, @Nullable Ancestry ofSuperclass, List<VmClass> directInterfaces) {
    this.type = type;
    depth = ofSuperclass == null ? 0 : ofSuperclass.depth + 1;
    display = ofSuperclass == null ? new VmClass[DISPLAY_SIZE] : ofSuperclass.display.clone();
    if (depth < DISPLAY_SIZE) display[depth] = type;
    interfaces =
        collect(ofSuperclass == null ? NO_CLASSES : ofSuperclass.interfaces, directInterfaces);
    long bits = 0;
    for (VmClass each : interfaces) bits |= bitOf(each);
    interfaceBits = bits;
    interfacesByBit = new VmClass[Long.bitCount(bits)];
    for (VmClass each : interfaces) interfacesByBit[rankOf(bitOf(each))] = each;
  }

  private static VmClass[] collect(VmClass[] inherited, List<VmClass> direct) {
    if (direct.isEmpty()) return inherited;
    Set<VmClass> all = new LinkedHashSet<>();
    for (VmClass each : direct) {
      all.add(each);
      Collections.addAll(all, each.allInterfaces());
    }
    Collections.addAll(all, inherited);
    return all.toArray(NO_CLASSES);
  }

  boolean hasClass(Ancestry other) {
    return other.depth < DISPLAY_SIZE ? display[other.depth] == other.type : hasDeepClass(other);
  }

  private boolean hasDeepClass(Ancestry other) {
    VmClass each = type;
    for (int level = depth; each != null && level > other.depth; level--) each = each.superclass();
    return each == other.type;
  }

  /** Only interfaces that share a bit need a search. */
  boolean hasInterface(VmClass other) {
    long bit = bitOf(other);
    return (interfaceBits & bit) != 0 && (interfacesByBit[rankOf(bit)] == other || lists(other));
  }

  private boolean lists(VmClass other) {
    for (VmClass each : interfaces) if (each == other) return true;
    return false;
  }

  private int rankOf(long bit) {
    return Long.bitCount(interfaceBits & bit - 1);
  }

  private static long bitOf(VmClass type) {
    return 1L << (type.id() >>> 1);
  }
}
