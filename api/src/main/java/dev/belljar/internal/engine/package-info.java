/**
 * Makes isolates and snapshots in the VM, for the public types that stand for them. An {@link
 * dev.belljar.internal.engine.Origin} takes the {@link dev.belljar.internal.engine.Setup} of one
 * isolate, restores or boots it, and returns a {@link dev.belljar.internal.engine.Guest}.
 */
@NullMarked
package dev.belljar.internal.engine;

import org.jspecify.annotations.NullMarked;
