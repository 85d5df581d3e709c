/**
 * How a client finds or starts its daemon, and how that one listens. What passes between the two
 * afterwards is in {@code host.process}.
 *
 * <p>A client is a JVM that lives for one guest, so each class that it loads and each call site
 * that it links is paid for in every run.
 */
@NullMarked
package dev.belljar.vm.host.daemon;

import org.jspecify.annotations.NullMarked;
