package dev.belljar.vm.jdk.reflect;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.guest.Forwarders;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.stack.StackCursor;
import org.jspecify.annotations.Nullable;

/** What reflection's access checks ask. */
@NativesOf("jdk/internal/reflect/Reflection")
public final class ReflectionNatives {
  private ReflectionNatives() {}

  /** The class that called the caller-sensitive method, or null if the VM did. */
  @Native
  static @Nullable VmClass getCallerClass(GuestThread thread) {
    StackCursor cursor = new StackCursor(thread);
    cursor.next(); // This native.
    cursor.next(); // The method that asks.
    Position frame = cursor.next();
    while (frame != null && Forwarders.onlyForwards(thread, frame.method())) frame = cursor.next();
    return frame == null ? null : frame.method().holder();
  }

  @Native(leaf = true)
  public static int getClassAccessFlags(ThreadContext thread, @Ref int mirror) {
    return Mirrors.classOf(thread, mirror).accessFlags();
  }
}
