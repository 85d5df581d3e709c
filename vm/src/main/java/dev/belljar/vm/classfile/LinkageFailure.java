package dev.belljar.vm.classfile;

/** A class was rejected. The runtime turns this into the guest error that it names. */
public final class LinkageFailure extends RuntimeException {
  public static final String CLASS_FORMAT_ERROR = "java/lang/ClassFormatError";
  public static final String VERIFY_ERROR = "java/lang/VerifyError";

  private static final long serialVersionUID = 1L;

  private final String errorClass;

  public LinkageFailure(String errorClass, String message) {
    super(message, null, false, false);
    this.errorClass = errorClass;
  }

  /** The internal name of the guest error, such as {@code java/lang/ClassFormatError}. */
  public String errorClass() {
    return errorClass;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
