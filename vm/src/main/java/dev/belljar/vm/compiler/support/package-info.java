/** The run-time support of compiled code: the host methods that it calls, and deoptimisation. */
@NullMarked
package dev.belljar.vm.compiler.support;

import org.jspecify.annotations.NullMarked;
