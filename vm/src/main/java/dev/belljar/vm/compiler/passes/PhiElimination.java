package dev.belljar.vm.compiler.passes;

import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Node;
import org.jspecify.annotations.Nullable;

/**
 * Removes phis that can have only one value, such as those of locals that a loop never changed
 * after all.
 */
public final class PhiElimination {
  private PhiElimination() {}

  public static void run(Graph graph) {
    boolean changed = true;
    while (changed) {
      changed = false;
      for (BasicBlock block : graph.blocks()) {
        for (Node phi : block.phis) {
          if (phi.replacement != null) continue;
          phi.replacement = onlyValue(phi);
          changed |= phi.replacement != null;
        }
      }
    }
    graph.applyReplacements();
  }

  private static @Nullable Node onlyValue(Node phi) {
    Node only = null;
    for (Node input : phi.inputs) {
      Node value = input.current();
      if (value == phi || (only != null && value.hasValueOf(only))) continue;
      if (only != null) return null;
      only = value;
    }
    return only;
  }
}
