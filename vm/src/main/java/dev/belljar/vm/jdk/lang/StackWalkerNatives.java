package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import dev.belljar.vm.stack.StackCursor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Feeds {@code StackWalker} with batches of frames. A walk happens inside {@code callStackWalk}, so
 * the frames below stay as they are and one cursor serves all its batches.
 */
@NativesOf({"java/lang/StackStreamFactory", StackWalkerNatives.WALKER, "java/lang/StackFrameInfo"})
final class StackWalkerNatives {
  static final String WALKER = "java/lang/StackStreamFactory$AbstractStackWalker";

  // The mode bits of StackStreamFactory.
  private static final int CLASS_INFO_ONLY = 0x2;
  private static final int SHOW_HIDDEN_FRAMES = 0x20;
  private static final int FILL_LIVE_STACK_FRAMES = 0x100;

  // The flag bits of MemberName, which ClassFrameInfo borrows.
  private static final int CALLER_SENSITIVE = 0x100000;
  private static final int HIDDEN_MEMBER = 0x400000;

  /** The walks under way in an isolate, by the anchors that the guest holds. */
  private static final class Walks {
    final Map<Long, Walk> byAnchor = new ConcurrentHashMap<>();
    final AtomicLong lastAnchor = new AtomicLong();
  }

  private static final class Walk {
    final GuestThread owner;
    final StackCursor cursor;
    @Nullable Position next;

    Walk(GuestThread owner) {
      this.owner = owner;
      this.cursor = new StackCursor(owner);
      this.next = cursor.next();
    }
  }

  private StackWalkerNatives() {}

  @Native
  static boolean checkStackWalkModes(GuestThread thread) {
    String factory = "java/lang/StackStreamFactory";
    return Mirrors.getStatic(thread, factory, "CLASS_INFO_ONLY") == CLASS_INFO_ONLY
        && Mirrors.getStatic(thread, factory, "SHOW_HIDDEN_FRAMES") == SHOW_HIDDEN_FRAMES;
  }

  @Native
  static Handle callStackWalk(
      GuestThread thread,
      Handle walker,
      int mode,
      int skip,
      @Ref int scope,
      @Ref int continuation,
      int bufferSize,
      int start,
      Handle frames) {
    if ((mode & FILL_LIVE_STACK_FRAMES) != 0)
      throw thread.raise(
          "java/lang/UnsupportedOperationException",
          "Belljar does not show the locals and operands of frames");
    Walk walk = new Walk(thread);
    while (walk.next != null && isWalkerCode(thread, walk.next.method().holder()))
      walk.next = walk.cursor.next();
    for (int i = 0; i < skip && walk.next != null; i++) walk.next = walk.cursor.next();
    int count = fill(thread, walk, mode, bufferSize, start, frames);
    Walks walks = walksOf(thread);
    long anchor = walks.lastAnchor.incrementAndGet();
    walks.byAnchor.put(anchor, walk);
    try {
      return walker.callObject(
          "doStackWalk", "(JIIII)Ljava/lang/Object;", anchor, skip, count, start, start + count);
    } finally {
      walks.byAnchor.remove(anchor);
    }
  }

  @Native
  static int fetchStackFrames(
      GuestThread thread,
      @Ref int walker,
      int mode,
      long anchor,
      int lastCount,
      int bufferSize,
      int start,
      Handle frames) {
    Walk walk = walksOf(thread).byAnchor.get(anchor);
    if (walk == null || walk.owner != thread)
      throw thread.raise(Exceptions.INTERNAL_ERROR, "doStackWalk: corrupted buffers");
    return fill(thread, walk, mode, bufferSize, start, frames);
  }

  @Native
  static void expandStackFrameInfo(GuestThread thread, Handle frame) {
    VmMethod method = methodOf(thread, frame);
    frame.put("name", Strings.intern(thread, method.name()));
    if (frame.getInt("type") == 0) frame.putString("type", method.descriptor());
  }

  static VmMethod methodOf(GuestThread thread, Handle frame) {
    return thread.classes.method(frame.getObject("classOrMemberName").getLong("vmtarget"));
  }

  private static Walks walksOf(GuestThread thread) {
    return thread.isolate().attachment(Walks.class, Walks::new);
  }

  private static boolean isWalkerCode(GuestThread thread, VmClass type) {
    return type == thread.jdkClass("java/lang/StackWalker")
        || type.isSubtypeOf(thread.jdkClass(WALKER));
  }

  private static int fill(
      GuestThread thread, Walk walk, int mode, int bufferSize, int start, Handle frames) {
    int index = start;
    for (Position frame = walk.next;
        frame != null && index < bufferSize;
        frame = walk.next = walk.cursor.next()) {
      if (frame.method().isHidden() && (mode & SHOW_HIDDEN_FRAMES) == 0) continue;
      try (var _ = thread.scope()) {
        record(thread, frames.objectElement(index++), frame, (mode & CLASS_INFO_ONLY) != 0);
      }
    }
    return index - start;
  }

  private static void record(GuestThread thread, Handle info, Position frame, boolean classOnly) {
    VmMethod method = frame.method();
    int flags =
        info.getInt("flags") & ~(CALLER_SENSITIVE | HIDDEN_MEMBER | Character.MAX_VALUE)
            | method.accessFlags();
    if (method.isHidden()) flags |= HIDDEN_MEMBER;
    if (method.hasJdkAnnotation("Ljdk/internal/reflect/CallerSensitive;"))
      flags |= CALLER_SENSITIVE;
    info.put("flags", flags);
    if (classOnly) {
      info.put("classOrMemberName", Mirrors.of(thread, method.holder()));
      return;
    }
    Handle resolved = Calls.construct(thread, "java/lang/invoke/ResolvedMethodName", "()V");
    resolved.put("vmholder", Mirrors.of(thread, method.holder()));
    resolved.put("vmtarget", method.id());
    info.put("classOrMemberName", resolved);
    info.put("bci", Math.max(0, frame.bci()));
  }
}
