package dev.belljar.vm.jdk.reflect;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Native;
import dev.belljar.vm.runtime.NativesOf;
import dev.belljar.vm.runtime.StackCursor;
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
    while (frame != null && onlyForwards(thread, frame.method())) frame = cursor.next();
    return frame == null ? null : frame.method().holder();
  }

  /** Whether the method is part of the machinery of a reflective call or a method handle. */
  private static boolean onlyForwards(GuestThread thread, VmMethod method) {
    VmClass holder = method.holder();
    if (holder.loaderId() != Origin.BOOT_LOADER) return false;
    return switch (holder.packageName()) {
      case "java/lang/reflect" ->
          holder.name().equals("java/lang/reflect/Method") && method.name().equals("invoke");
      case "jdk/internal/reflect" ->
          holder.isSubtypeOf(thread.jdkClass("jdk/internal/reflect/MethodAccessorImpl"));
      case "java/lang/invoke" ->
          method.isSignaturePolymorphic()
              || method.hasJdkAnnotation("Ljava/lang/invoke/LambdaForm$Compiled;");
      default -> false;
    };
  }

  @Native(leaf = true)
  public static int getClassAccessFlags(ThreadContext thread, @Ref int mirror) {
    return Mirrors.classOf(thread, mirror).accessFlags();
  }
}
