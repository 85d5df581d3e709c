package dev.belljar.vm.options;

/** When guest methods are compiled to host bytecode. */
public enum ExecutionMode {
  /** Interpret and profile first, and compile what turns out to be hot. */
  MIXED,
  /** Never compile: {@code -Xint}. */
  INTERPRET,
  /** For tests: like mixed, but after a few calls, and with the guest waiting. */
  COMPILE_EARLY,
  /** Compile every method at its first call: {@code -Xcomp}. */
  COMPILE_ALL
}
