package dev.belljar.vm.classfile;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds a class that an InnerClasses attribute describes twice, or classes that claim to enclose
 * each other. HotSpot ignores such an attribute, since reflection might walk it for ever.
 */
final class InnerClassChains {
  private InnerClassChains() {}

  static boolean areInconsistent(List<InnerClass> entries, ConstantPool pool) {
    Map<String, String> outerOf = new HashMap<>();
    BitSet described = new BitSet();
    for (InnerClass entry : entries) {
      if (described.get(entry.innerClassIndex())) {
        return true;
      }
      described.set(entry.innerClassIndex());
      if (entry.outerClassIndex() != 0) {
        outerOf.putIfAbsent(
            pool.className(entry.innerClassIndex()), pool.className(entry.outerClassIndex()));
      }
    }
    // Each walk marks the classes it passes with its number, and stops at the first marked one.
    Map<String, Integer> markedBy = new HashMap<>();
    int walk = 0;
    for (String start : outerOf.keySet()) {
      walk++;
      String name = start;
      while (name != null && markedBy.putIfAbsent(name, walk) == null) {
        name = outerOf.get(name);
      }
      if (name != null && markedBy.getOrDefault(name, 0) == walk) {
        return true;
      }
    }
    return false;
  }
}
