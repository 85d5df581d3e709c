package dev.belljar.vm.debug;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.launch.Swaps;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.swap.Instrumenting;
import dev.belljar.vm.swap.SwapResult;
import java.util.LinkedHashMap;
import java.util.Map;

/** The command RedefineClasses. */
final class Redefining {
  private Redefining() {}

  static void execute(Command command) {
    GuestThread current = command.thread();
    Map<VmClass, byte[]> classFiles = new LinkedHashMap<>();
    for (int left = command.in().count(); left > 0; left--) {
      VmClass type = command.in().type();
      byte[] bytes = command.in().bytes();
      ErrorCode.INVALID_CLASS.unless(Instrumenting.isModifiable(type));
      checkFile(command, type, bytes);
      classFiles.put(type, bytes);
    }
    if (Swaps.redefine(current, classFiles) instanceof SwapResult.Refused(String reason)) {
      command.agent().options.notices().accept("not swapped: " + reason);
      throw (reason.contains("VerifyError")
              ? ErrorCode.FAILS_VERIFICATION
              : reason.contains("ClassCircularityError") || reason.contains("extend itself")
                  ? ErrorCode.CIRCULAR_CLASS_DEFINITION
                  : ErrorCode.SCHEMA_CHANGE_NOT_IMPLEMENTED)
          .failure();
    }
    // Debuggers count on this, and set their breakpoints again.
    command
        .session()
        .remove(
            current,
            request ->
                request.kind() == EventKind.BREAKPOINT
                    && request.filter(Filter.At.class) instanceof Filter.At(Location at)
                    && classFiles.containsKey(at.method().holder()));
  }

  private static void checkFile(Command command, VmClass type, byte[] bytes) {
    boolean preview = command.thread().isolate().options().enablePreview();
    try {
      String name = ClassFileParser.parse(bytes, type.name(), preview).name();
      ErrorCode.NAMES_DONT_MATCH.unless(name.equals(type.name()));
    } catch (LinkageFailure failure) {
      boolean isVersion = failure.errorClass().endsWith("UnsupportedClassVersionError");
      throw (isVersion ? ErrorCode.UNSUPPORTED_VERSION : ErrorCode.INVALID_CLASS_FORMAT).failure();
    }
  }
}
