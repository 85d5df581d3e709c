/**
 * What the VM records about an isolate's loaders, modules and interned strings, and about the
 * classes of the JDK image. Nothing here needs a running thread.
 */
@NullMarked
package dev.belljar.vm.registry;

import org.jspecify.annotations.NullMarked;
