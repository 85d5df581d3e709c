/**
 * Class files as JVMS chapter 4 defines them.
 *
 * <p>{@link dev.belljar.vm.classfile.format.ClassFileParser} works in two passes. The first makes
 * every format check, in HotSpot's order and words, and is skipped for the JDK image. The second
 * builds the {@link dev.belljar.vm.classfile.ClassFile} and trusts what it reads. So an accessor
 * may decode its attribute late, yet never finds a malformed one.
 *
 * <p>Everything here is immutable once built and is shared between threads and isolates. Arrays are
 * handed out without copying and must not be written to.
 */
@NullMarked
package dev.belljar.vm.classfile;

import org.jspecify.annotations.NullMarked;
