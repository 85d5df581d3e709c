/** {@link dev.belljar.junit.InIsolate}, for the tests of an ordinary build. */
@NullMarked
package dev.belljar.junit;

import org.jspecify.annotations.NullMarked;
