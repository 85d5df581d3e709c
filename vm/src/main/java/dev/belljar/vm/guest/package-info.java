/** Helpers by which the layers above the runtime read, make and describe a guest's objects. */
@NullMarked
package dev.belljar.vm.guest;

import org.jspecify.annotations.NullMarked;
