/**
 * Resolves symbolic references (JVMS 5.4.3): classes, fields, methods, constants and call sites,
 * with their access checks and loader constraints.
 */
@NullMarked
package dev.belljar.vm.linker;

import org.jspecify.annotations.NullMarked;
