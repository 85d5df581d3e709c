/**
 * The bytecode verifier (JVMS 4.10). {@link dev.belljar.vm.verifier.Verifier} is the entry, and
 * {@link dev.belljar.vm.verifier.ClassHierarchy} is all that it sees of the runtime.
 *
 * <p>The interpreter and the compiler work on raw memory and take stack depths, local indices,
 * branch targets and operand kinds on trust, so this package guards the host as well as the guest.
 */
@NullMarked
package dev.belljar.vm.verifier;

import org.jspecify.annotations.NullMarked;
