package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.guest.Console;
import dev.belljar.vm.guest.JdkStatics;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import java.util.List;

/**
 * {@code System.exit} logs its caller at a level that is off by default. Starting the logging
 * framework to learn that costs more than many programs do, so it is skipped unless the program has
 * some way to turn the level on.
 */
@NativesOf("java/lang/Shutdown")
final class ExitLogging {
  private static final String SYSTEM = "java/lang/System";
  private static final List<String> FRAMEWORKS =
      List.of("java/util/logging/LogManager", "jdk/internal/logger/LoggerFinderLoader");
  private static final List<String> SETTINGS =
      List.of(
          "java.util.logging.config.file",
          "java.util.logging.config.class",
          "java.util.logging.manager",
          "jdk.system.logger.level",
          "java.system.class.loader",
          "jdk.module.path");
  private static final String PROVIDERS = "META-INF/services/java.lang.System$LoggerFinder";

  private ExitLogging() {}

  @Native
  static void logRuntimeExit(GuestThread thread, int status) {
    try {
      if (mayBeOn(thread)) log(thread, status);
    } catch (GuestException e) {
      String message = thread.handle(thread.takeException()).getString("detailMessage");
      Console.printError(thread, "Runtime.exit(" + status + ") logging failed: " + message + "\n");
    }
  }

  private static boolean mayBeOn(GuestThread thread) {
    for (String framework : FRAMEWORKS)
      if (JdkStatics.isInitialized(thread, framework)) return true;
    for (String name : SETTINGS)
      if (Calls.jdkStatic(
              thread, SYSTEM, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", name)
          != 0) return true;
    Handle classPath =
        JdkStatics.object(thread, "jdk/internal/loader/ClassLoaders", "APP_LOADER")
            .getObject("ucp");
    return !classPath.isNull()
        && classPath.call("findResource", "(Ljava/lang/String;)Ljava/net/URL;", PROVIDERS) != 0;
  }

  private static void log(GuestThread thread, int status) {
    Handle logger =
        thread.handle(
            (int)
                Calls.jdkStatic(
                    thread,
                    SYSTEM,
                    "getLogger",
                    "(Ljava/lang/String;)Ljava/lang/System$Logger;",
                    "java.lang.Runtime"));
    Initialization.ensure(thread, thread.jdkClass("java/lang/System$Logger$Level"));
    Handle debug = JdkStatics.object(thread, "java/lang/System$Logger$Level", "DEBUG");
    if (logger.call("isLoggable", "(Ljava/lang/System$Logger$Level;)Z", debug) == 0) return;
    logger.call(
        "log",
        "(Ljava/lang/System$Logger$Level;Ljava/lang/String;Ljava/lang/Throwable;)V",
        debug,
        "Runtime.exit() called with status: " + status,
        Calls.construct(
            thread,
            "java/lang/Throwable",
            "(Ljava/lang/String;)V",
            "Runtime.exit(" + status + ")"));
  }
}
