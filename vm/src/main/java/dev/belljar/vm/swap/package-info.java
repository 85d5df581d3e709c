/**
 * Changes the classes of a running isolate: for {@link dev.belljar.vm.swap.HotSwap}, in nearly any
 * way, and for the agents of {@link dev.belljar.vm.swap.Instrumenting}, in their method bodies.
 *
 * <p>Both go through a {@link dev.belljar.vm.swap.Redefinition}. Whatever can fail comes first:
 * comparing, verifying, making room for fields, and initialising statics. Then the world stops
 * once, and all classes change together.
 */
@NullMarked
package dev.belljar.vm.swap;

import org.jspecify.annotations.NullMarked;
