/**
 * Where objects lie, and the tables that describe them. The tables are beside the block, where no
 * store of the guest's reaches, so the collectors trust them. They trust nothing in the block.
 */
@NullMarked
package dev.belljar.vm.gc.space;

import org.jspecify.annotations.NullMarked;
