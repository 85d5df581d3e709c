/** Parses class files, and checks their format (JVMS 4.8). */
@NullMarked
package dev.belljar.vm.classfile.format;

import org.jspecify.annotations.NullMarked;
