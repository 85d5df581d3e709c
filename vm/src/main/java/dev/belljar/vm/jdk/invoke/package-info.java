/**
 * The natives behind {@code java.lang.invoke}. A resolved {@code MemberName} holds, in its injected
 * field {@code vmtarget}, the id of its method or the offset of its field.
 */
@NullMarked
package dev.belljar.vm.jdk.invoke;

import org.jspecify.annotations.NullMarked;
