/**
 * The passes over objects that plans are made of: copying, marking, compacting, and the rules for
 * references and classes. Each is written once, for any number of workers.
 */
@NullMarked
package dev.belljar.vm.gc.trace;

import org.jspecify.annotations.NullMarked;
