/**
 * The natives through which the JDK loads and defines classes, defines modules and asks for
 * libraries.
 */
@NullMarked
package dev.belljar.vm.jdk.loading;

import org.jspecify.annotations.NullMarked;
