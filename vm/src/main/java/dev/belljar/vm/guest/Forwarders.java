package dev.belljar.vm.guest;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.GuestThread;

/** Which frames a caller-sensitive method looks past to find its caller. */
public final class Forwarders {
  private Forwarders() {}

  /** Whether the method is part of the machinery of a reflective call or a method handle. */
  public static boolean onlyForwards(GuestThread thread, VmMethod method) {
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
}
