/**
 * The only door from a guest to files, sockets, processes and the environment.
 *
 * <p>A {@link dev.belljar.vm.host.HostAccess} says what an isolate may reach, and a {@link
 * dev.belljar.vm.host.Host} holds what it has reached so far. The guest runs the JDK's own Linux
 * classes, so the door has the shape of POSIX: numbered descriptors, and failures that carry an
 * errno. Behind it are the system's own calls.
 *
 * <p>Every argument here comes from a guest and may be hostile. Grants and limits are checked in
 * this package and nowhere else. Every wait ends when the isolate is killed.
 */
@NullMarked
package dev.belljar.vm.host;

import org.jspecify.annotations.NullMarked;
