package dev.belljar.vm.classfile.format;

import dev.belljar.vm.classfile.BigEndian;
import dev.belljar.vm.classfile.LinkageFailure;

/** A cursor over untrusted class file bytes, which also words the errors found in them. */
final class FormatReader {
  final byte[] bytes;
  private int position;
  private String className;

  FormatReader(byte[] bytes, String className) {
    this.bytes = bytes;
    this.className = className;
  }

  /** The name that messages use: the expected one, until the file has given its own. */
  String className() {
    return className;
  }

  void nameClass(String name) {
    className = name;
  }

  int position() {
    return position;
  }

  void seek(int offset) {
    position = offset;
  }

  /** Fails unless some more bytes are left. The count is unsigned. */
  void expect(int count) {
    if (count < 0 || count > bytes.length - position) {
      throw plainError("Truncated class file");
    }
  }

  /** Moves past some bytes and returns where they start. */
  int skip(int count) {
    expect(count);
    position += count;
    return position - count;
  }

  int u1() {
    return bytes[skip(1)] & 0xff;
  }

  int u2() {
    return BigEndian.u2(bytes, skip(2));
  }

  int u4() {
    return BigEndian.s4(bytes, skip(4));
  }

  void require(boolean condition, String problem) {
    if (!condition) {
      throw error(problem);
    }
  }

  /** As above, for a problem whose "%s" stands for an unsigned number. */
  void require(boolean condition, String problem, int number) {
    if (!condition) {
      throw error(problem.replace("%s", Integer.toUnsignedString(number)));
    }
  }

  LinkageFailure error(String problem) {
    return plainError(problem + " in class file " + className);
  }

  /** An error for the few messages that do not end in the usual way. */
  static LinkageFailure plainError(String message) {
    return new LinkageFailure(LinkageFailure.CLASS_FORMAT_ERROR, message);
  }
}
