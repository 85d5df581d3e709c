package dev.belljar.vm.stack;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.bytecode.Progress;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Layout;

/**
 * The frames on a thread's stack, which grows upwards in host memory that no guest address reaches.
 *
 * <p>Before a frame calls anything that may look at the stack, it writes a marker into its last
 * word, just below the {@code top} that it passes on. The marker leads to the frame's size, and so
 * to the marker of its caller.
 *
 * <pre>
 * marker:      | method id (36) | kind (2) | detail (26) |
 * interpreted: | locals | operands | marker |     detail: progress (2), pc (24)
 * compiled:    | spilled references | marker |    detail: the number of a CompiledSite
 * </pre>
 */
public final class Frames {
  public static final int SLOT = 4;
  public static final int MARKER_SIZE = 8;
  public static final int NATIVE_SIZE = 32;

  /**
   * The host stack that a thread gets for each byte of its guest stack. Every frame is made large
   * enough to pay for its host frames at this rate, so the guest's stack always overflows first.
   */
  public static final int HOST_BYTES_PER_BYTE = 16;

  /** A compiled frame is no larger, so that it may be written before the stack is checked. */
  public static final int MAX_COMPILED_SIZE = 8 << 10;

  /** Pays for the VM's own host frames between a call into it and its call back into the guest. */
  public static final int ENTRY_SIZE = 256;

  static final int INTERPRETED = 0;
  static final int COMPILED = 1;
  static final int NATIVE = 2;
  static final int ENTRY = 3;

  private static final int KIND_SHIFT = 26;
  private static final int METHOD_SHIFT = 28;
  private static final int PROGRESS_SHIFT = 24;
  private static final int MIN_INTERPRETED_SIZE = 64;
  private static final Progress[] PROGRESSES = Progress.values();

  /** Add to an interpreted marker for {@link Progress#CALLING}. */
  public static final int CALLING = 1 << PROGRESS_SHIFT;

  /** Add to an interpreted marker for {@link Progress#UNWINDING}. */
  public static final int UNWINDING = 2 << PROGRESS_SHIFT;

  /** The detail of an interpreted marker for {@link Progress#HANDED_OVER}. */
  public static final int HANDED_OVER = 3 << PROGRESS_SHIFT;

  private Frames() {}

  /** Add the pc to it. */
  public static long interpretedMarker(VmMethod method) {
    return marker(method.id(), INTERPRETED);
  }

  public static long compiledMarker(VmMethod method, int site) {
    return marker(method.id(), COMPILED) + site;
  }

  public static long nativeMarker(VmMethod method) {
    return marker(method.id(), NATIVE);
  }

  public static long entryMarker() {
    return marker(0, ENTRY);
  }

  public static int interpretedSize(MethodBody body) {
    return Math.max(
        MIN_INTERPRETED_SIZE,
        (int) Layout.align((long) (body.maxLocals() + body.maxStack()) * SLOT + MARKER_SIZE));
  }

  private static long marker(long methodId, int kind) {
    return methodId << METHOD_SHIFT | (long) kind << KIND_SHIFT;
  }

  static long methodId(long marker) {
    return marker >>> METHOD_SHIFT;
  }

  static int kind(long marker) {
    return (int) (marker >>> KIND_SHIFT) & 3;
  }

  static int detail(long marker) {
    return (int) marker & ((1 << KIND_SHIFT) - 1);
  }

  public static int pc(long marker) {
    return (int) marker & (CALLING - 1);
  }

  public static Progress progress(long marker) {
    return PROGRESSES[detail(marker) >>> PROGRESS_SHIFT];
  }
}
