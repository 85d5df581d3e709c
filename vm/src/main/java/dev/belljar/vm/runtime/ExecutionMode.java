package dev.belljar.vm.runtime;

/** When guest methods are compiled to host bytecode. */
public enum ExecutionMode {
  /** Interpret and profile first, and compile what turns out to be hot. */
  MIXED,
  /** Never compile: {@code -Xint}. */
  INTERPRET,
  /** Compile every method at its first call: {@code -Xcomp}. */
  COMPILE_ALL
}
