package dev.belljar.vm.recording;

import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.explain.Words;
import dev.belljar.vm.runtime.Backtrace;
import org.jspecify.annotations.Nullable;

/** How the guest's methods and places are written, at a bounded length. */
final class Names {
  private static final int MAX_LENGTH = 240;

  private Names() {}

  static String of(VmClass type) {
    return cut(Words.nameOf(type));
  }

  static String of(VmMethod method) {
    return cut(method.holder().binaryName() + "." + method.name());
  }

  /** As in a stack trace. The empty string stands for the VM itself. */
  static String of(@Nullable Position frame) {
    return frame == null ? "" : cut(Backtrace.elementOf(frame).toString());
  }

  static String cut(String text) {
    return text.length() <= MAX_LENGTH ? text : text.substring(0, MAX_LENGTH) + "...";
  }
}
