package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.JdkStatics;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;

/**
 * Lets a program choose its locale providers in {@code main}. On HotSpot nothing has read that
 * property by then, but a boot snapshot has formatted numbers already.
 */
@NativesOf("java/lang/System")
final class LateProperties {
  private static final String SYSTEM = "java/lang/System";
  private static final String LOCALE_PROVIDERS = "java.locale.providers";

  private LateProperties() {}

  @Native
  static Handle setProperty(GuestThread thread, Handle key, Handle value) {
    Calls.jdkStatic(thread, SYSTEM, "checkKey", "(Ljava/lang/String;)V", key);
    Handle previous =
        thread
            .handle((int) Mirrors.getStatic(thread, SYSTEM, "props"))
            .callObject(
                "setProperty",
                "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;",
                key,
                value);
    if (previous.isNull()) {
      if (Strings.readStart(thread, key.ref(), LOCALE_PROVIDERS.length() + 1)
          .equals(LOCALE_PROVIDERS)) chooseLocaleProviders(thread);
    } else if (!previous.isInstanceOf(thread.known().string)) {
      throw thread.raise(
          "java/lang/ClassCastException",
          "class " + previous.type() + " cannot be cast to class java.lang.String");
    }
    return previous;
  }

  private static void chooseLocaleProviders(GuestThread thread) {
    JdkStatics.reinitialize(thread, "sun/util/locale/provider/LocaleProviderAdapter");
    JdkStatics.clear(thread, "java/util/Formatter", "DFS");
    Handle pools =
        JdkStatics.object(
            thread, "sun/util/locale/provider/LocaleServiceProviderPool", "poolOfPools");
    if (!pools.isNull()) pools.call("clear", "()V");
  }
}
