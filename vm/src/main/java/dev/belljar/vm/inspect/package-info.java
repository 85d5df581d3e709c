/**
 * Examines class files and class paths without running anything. It uses the VM's own parser,
 * layout, member lookup and verifier, so what it reports is what a run would meet.
 *
 * <p>Results are records, for the caller to print.
 */
@NullMarked
package dev.belljar.vm.inspect;

import org.jspecify.annotations.NullMarked;
