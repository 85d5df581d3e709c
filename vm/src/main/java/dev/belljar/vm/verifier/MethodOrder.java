package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.MethodInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The order in which HotSpot verifies methods, which decides the order of class loading and which
 * of several faults is reported.
 *
 * <p>HotSpot sorts methods by where their names lie in its memory. Names that it knew before come
 * first, and new ones follow in the order of the constant pool. This copies that for the names that
 * programs commonly share with the JDK; the rest depends on all that the process did before.
 */
final class MethodOrder implements Comparator<MethodInfo> {
  private static final List<String> KNOWN_NAMES =
      List.of(
          """
          <init> <clinit> invoke getName main name run remove finalize size get put value equals \
          toString hashCode clone compareTo load test compare of add iterator hasNext next apply \
          make set init start accept execute write close create read call\
          """
              .split(" "));

  private MethodOrder() {}

  static List<MethodInfo> sort(List<MethodInfo> methods) {
    List<MethodInfo> sorted = new ArrayList<>(methods);
    sorted.sort(new MethodOrder());
    return sorted;
  }

  @Override
  public int compare(MethodInfo one, MethodInfo other) {
    return Integer.compare(rank(one), rank(other));
  }

  private static int rank(MethodInfo method) {
    int known = KNOWN_NAMES.indexOf(method.name());
    return known >= 0 ? known : KNOWN_NAMES.size() + method.nameIndex();
  }
}
