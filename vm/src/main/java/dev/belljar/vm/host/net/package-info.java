/** Sockets, polls and name lookup, within a guest's grants. */
@NullMarked
package dev.belljar.vm.host.net;

import org.jspecify.annotations.NullMarked;
