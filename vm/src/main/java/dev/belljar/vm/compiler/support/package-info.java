/** The host methods that compiled code calls, for whatever it does not spell out. */
@NullMarked
package dev.belljar.vm.compiler.support;

import org.jspecify.annotations.NullMarked;
