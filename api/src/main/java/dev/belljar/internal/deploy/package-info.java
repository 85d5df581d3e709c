/**
 * Brings changed code into service. A {@link dev.belljar.internal.deploy.Supervisor} starts each
 * new version in an isolate of its own, and {@link dev.belljar.internal.deploy.ClassPathWatcher}
 * swaps classes in one that runs.
 */
@NullMarked
package dev.belljar.internal.deploy;

import org.jspecify.annotations.NullMarked;
