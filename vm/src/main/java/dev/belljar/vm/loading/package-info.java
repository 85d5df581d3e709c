/**
 * Finds, defines and verifies classes (JVMS 5.3 and 5.4.1), with the access rules and loader
 * constraints that this and the linker need.
 *
 * <p>Classes of the JDK image belong to the engine. They resolve names against the image, with no
 * guest code and no checks, and the guest's built-in loaders find them already loaded. Every other
 * class is defined by a guest's loader and belongs to its isolate.
 */
@NullMarked
package dev.belljar.vm.loading;

import org.jspecify.annotations.NullMarked;
