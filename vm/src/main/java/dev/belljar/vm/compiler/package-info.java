/**
 * The just-in-time compiler, which turns hot guest methods into host bytecode. {@link
 * dev.belljar.vm.compiler.MethodCompiler} decides when to compile, {@link
 * dev.belljar.vm.compiler.EntryPoint} when to compile again, and {@link
 * dev.belljar.vm.compiler.Pipeline} lists the steps. See docs/compiler.md.
 */
@NullMarked
package dev.belljar.vm.compiler;

import org.jspecify.annotations.NullMarked;
