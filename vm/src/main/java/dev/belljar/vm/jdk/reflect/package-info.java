/**
 * The natives of core reflection: member objects, their annotations, arrays and reflective calls.
 */
@NullMarked
package dev.belljar.vm.jdk.reflect;

import org.jspecify.annotations.NullMarked;
