/**
 * Compiles hot guest methods to host bytecode. {@link dev.belljar.vm.compiler.Tiering} decides what
 * and when; {@link dev.belljar.vm.compiler.Pipeline} lists the steps.
 */
@NullMarked
package dev.belljar.vm.compiler;

import org.jspecify.annotations.NullMarked;
