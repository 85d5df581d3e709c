/** Makes isolates and snapshots in the VM, for the public types that stand for them. */
@NullMarked
package dev.belljar.internal.engine;

import org.jspecify.annotations.NullMarked;
