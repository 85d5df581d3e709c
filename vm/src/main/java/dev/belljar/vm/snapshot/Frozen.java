package dev.belljar.vm.snapshot;

import dev.belljar.vm.memory.Extent;
import dev.belljar.vm.registry.FrozenState;
import java.util.List;

/** All that there is to a frozen isolate. */
record Frozen(FrozenState state, List<Extent> extents, Anchors anchors) {}
