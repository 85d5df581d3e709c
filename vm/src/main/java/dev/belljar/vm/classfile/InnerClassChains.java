package dev.belljar.vm.classfile;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds classes that claim to enclose each other. HotSpot ignores an InnerClasses attribute with
 * such a cycle, since reflection would walk it for ever.
 */
final class InnerClassChains {
  private InnerClassChains() {}

  static boolean containCycle(List<InnerClass> entries, ConstantPool pool) {
    Map<String, String> outerOf = new HashMap<>();
    for (InnerClass entry : entries) {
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
