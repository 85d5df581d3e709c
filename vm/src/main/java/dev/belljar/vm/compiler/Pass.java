package dev.belljar.vm.compiler;

import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.passes.AllocationMerges;
import dev.belljar.vm.compiler.passes.CardMarkElimination;
import dev.belljar.vm.compiler.passes.CountedLoops;
import dev.belljar.vm.compiler.passes.DeadCodeElimination;
import dev.belljar.vm.compiler.passes.GuardFormation;
import dev.belljar.vm.compiler.passes.LockElision;
import dev.belljar.vm.compiler.passes.LoopCarriedLoads;
import dev.belljar.vm.compiler.passes.LoopInvariantMotion;
import dev.belljar.vm.compiler.passes.PhiElimination;
import dev.belljar.vm.compiler.passes.ScalarReplacement;
import java.util.List;

/** The optimisations that work on a parsed graph. docs/compiler.md explains each. */
enum Pass {
  PHI_ELIMINATION,
  DEAD_CODE_ELIMINATION,
  LOCK_ELISION,
  ALLOCATION_MERGES,
  SCALAR_REPLACEMENT,
  GUARD_FORMATION,
  LOOP_INVARIANT_MOTION,
  LOOP_CARRIED_LOADS,
  COUNTED_LOOPS,
  CARD_MARK_ELIMINATION;

  /** The order in which they run. */
  static final List<Pass> ORDER =
      List.of(
          PHI_ELIMINATION,
          DEAD_CODE_ELIMINATION,
          LOCK_ELISION,
          ALLOCATION_MERGES,
          SCALAR_REPLACEMENT,
          GUARD_FORMATION,
          LOOP_INVARIANT_MOTION,
          LOOP_CARRIED_LOADS,
          COUNTED_LOOPS,
          DEAD_CODE_ELIMINATION,
          CARD_MARK_ELIMINATION);

  void run(Graph graph) {
    switch (this) {
      case PHI_ELIMINATION -> PhiElimination.run(graph);
      case DEAD_CODE_ELIMINATION -> DeadCodeElimination.run(graph);
      case LOCK_ELISION -> LockElision.run(graph);
      case SCALAR_REPLACEMENT -> ScalarReplacement.run(graph);
      case ALLOCATION_MERGES -> AllocationMerges.run(graph);
      case GUARD_FORMATION -> GuardFormation.run(graph);
      case LOOP_INVARIANT_MOTION -> LoopInvariantMotion.run(graph);
      case LOOP_CARRIED_LOADS -> LoopCarriedLoads.run(graph);
      case COUNTED_LOOPS -> CountedLoops.run(graph);
      case CARD_MARK_ELIMINATION -> CardMarkElimination.run(graph);
    }
  }
}
