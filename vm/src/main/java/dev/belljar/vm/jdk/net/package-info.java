/** The natives of sockets, selectors, name lookup and network interfaces. */
@NullMarked
package dev.belljar.vm.jdk.net;

import org.jspecify.annotations.NullMarked;
