package dev.belljar.vm.debug;

/** The errors with which JDWP answers a command. */
enum ErrorCode {
  INVALID_THREAD(10),
  INVALID_THREAD_GROUP(11),
  THREAD_NOT_SUSPENDED(13),
  INVALID_OBJECT(20),
  INVALID_CLASS(21),
  CLASS_NOT_PREPARED(22),
  INVALID_METHODID(23),
  INVALID_LOCATION(24),
  INVALID_FIELDID(25),
  INVALID_FRAMEID(30),
  NO_MORE_FRAMES(31),
  OPAQUE_FRAME(32),
  TYPE_MISMATCH(34),
  INVALID_SLOT(35),
  INVALID_MODULE(42),
  INVALID_CLASS_FORMAT(60),
  CIRCULAR_CLASS_DEFINITION(61),
  FAILS_VERIFICATION(62),
  SCHEMA_CHANGE_NOT_IMPLEMENTED(64),
  UNSUPPORTED_VERSION(68),
  NAMES_DONT_MATCH(69),
  NOT_IMPLEMENTED(99),
  ABSENT_INFORMATION(101),
  INVALID_EVENT_TYPE(102),
  ILLEGAL_ARGUMENT(103),
  OUT_OF_MEMORY(110),
  INTERNAL(113),
  INVALID_TAG(500),
  ALREADY_INVOKING(502),
  INVALID_INDEX(503),
  INVALID_LENGTH(504),
  INVALID_STRING(506),
  INVALID_CLASS_LOADER(507),
  INVALID_ARRAY(508),
  NATIVE_METHOD(511),
  INVALID_COUNT(512);

  final int number;

  ErrorCode(int number) {
    this.number = number;
  }

  /** Ends the command that is being carried out. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    final ErrorCode code;

    private Failure(ErrorCode code) {
      super(code.name(), null, false, false);
      this.code = code;
    }
  }

  Failure failure() {
    return new Failure(this);
  }

  void unless(boolean condition) {
    if (!condition) throw failure();
  }
}
