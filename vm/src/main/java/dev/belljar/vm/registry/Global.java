package dev.belljar.vm.registry;

/** The guest objects that the VM keeps for an isolate's whole life. */
public enum Global {
  SYSTEM_THREAD_GROUP,
  MAIN_THREAD_GROUP,
  /** Thrown when there is not even room for an error with a stack trace. */
  OUT_OF_MEMORY_ERROR,
  /**
   * Stands in for the cause of an initialiser's failure, when there was no stack to record that.
   */
  STACK_OVERFLOW_ERROR
}
