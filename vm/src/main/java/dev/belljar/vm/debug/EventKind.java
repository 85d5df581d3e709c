package dev.belljar.vm.debug;

/** What a debugger can ask to be told. */
enum EventKind {
  SINGLE_STEP(1),
  BREAKPOINT(2),
  EXCEPTION(4),
  THREAD_START(6),
  THREAD_DEATH(7),
  CLASS_PREPARE(8),
  CLASS_UNLOAD(9),
  FIELD_ACCESS(20),
  FIELD_MODIFICATION(21),
  METHOD_ENTRY(40),
  METHOD_EXIT(41),
  METHOD_EXIT_WITH_RETURN_VALUE(42),
  MONITOR_CONTENDED_ENTER(43),
  MONITOR_CONTENDED_ENTERED(44),
  MONITOR_WAIT(45),
  MONITOR_WAITED(46),
  VM_START(90),
  VM_DEATH(99);

  final int number;

  EventKind(int number) {
    this.number = number;
  }

  static EventKind of(int number) {
    for (EventKind each : values()) if (each.number == number) return each;
    throw ErrorCode.INVALID_EVENT_TYPE.failure();
  }

  /** Whether a request of this kind changes what the compiler may do. */
  boolean affectsCode() {
    return switch (this) {
      case BREAKPOINT,
          EXCEPTION,
          FIELD_ACCESS,
          FIELD_MODIFICATION,
          METHOD_ENTRY,
          METHOD_EXIT,
          METHOD_EXIT_WITH_RETURN_VALUE ->
          true;
      default -> false;
    };
  }
}
