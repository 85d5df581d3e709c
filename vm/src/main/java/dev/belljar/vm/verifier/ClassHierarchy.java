package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.MethodInfo;
import org.jspecify.annotations.Nullable;

/** The runtime, as seen from the class that is being verified. */
public interface ClassHierarchy {
  /** The class that is being verified. Its supertypes are loaded already. */
  LoadedClass current();

  /**
   * Loads, but does not link, a class or interface through the current class's loader. The name is
   * internal and never that of an array. Whatever this throws passes through the verifier.
   */
  LoadedClass load(String name);

  /** Whether a class has the same package name and defining loader as the current class. */
  boolean isInCurrentPackage(LoadedClass other);

  /** Told which instruction needed a class, when what {@link #load} threw is on its way out. */
  default void abandoned(MethodInfo method, int bci, String mnemonic) {}

  /** A loaded class or interface. Two views of one class must be {@code equals}. */
  interface LoadedClass {
    ClassFile classFile();

    /** Null for {@code Object} alone: the superclass of an interface is {@code Object}. */
    @Nullable LoadedClass superclass();

    /** The internal name. That of a hidden class differs from the one in its class file. */
    default String name() {
      return classFile().name();
    }
  }
}
