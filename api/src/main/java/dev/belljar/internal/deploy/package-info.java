/**
 * Brings changed code into service. A {@link dev.belljar.internal.deploy.Supervisor} starts each
 * new version of a jar or folder in an isolate of its own, beside the old one.
 */
@NullMarked
package dev.belljar.internal.deploy;

import org.jspecify.annotations.NullMarked;
