package dev.belljar.vm.jdk.loading;

import dev.belljar.vm.classes.Members;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.loading.Agents;
import dev.belljar.vm.loading.BootClassPath;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.swap.Instrumenting;
import org.jspecify.annotations.Nullable;

/** The jar of a Java agent. The guest reads it, so its grants and limits apply. */
public final class AgentJar {
  private final GuestThread thread;
  private final String path;
  private final Handle manifest;
  private final String className;

  private AgentJar(GuestThread thread, String path, String classAttribute) {
    this.thread = thread;
    this.path = path;
    Handle file = Calls.construct(thread, "java/util/jar/JarFile", "(Ljava/lang/String;)V", path);
    manifest = file.callObject("getManifest", "()Ljava/util/jar/Manifest;");
    file.call("close", "()V");
    className = valueOf(classAttribute);
    if (className.isEmpty())
      throw thread.raise(
          Exceptions.ILLEGAL_ARGUMENT, path + " has no " + classAttribute + " in its manifest");
  }

  /** Does what {@code -javaagent} asks for. What {@code premain} throws is passed on. */
  public static void premain(GuestThread thread, String jar, @Nullable String options) {
    try (var _ = thread.scope()) {
      read(thread, jar, "Premain-Class").start("loadClassAndCallPremain", options);
    }
  }

  static AgentJar read(GuestThread thread, String path, String classAttribute) {
    return new AgentJar(thread, path, classAttribute);
  }

  /**
   * @param entry the method of the JDK's that calls the agent
   */
  void start(String entry, @Nullable String options) {
    Calls.jdkStatic(
        thread,
        "jdk/internal/module/Modules",
        "loadModule",
        "(Ljava/lang/String;)Ljava/lang/Module;",
        "java.instrument");
    for (String each : valueOf("Boot-Class-Path").split(" +", -1))
      if (!each.isEmpty()) BootClassPath.of(thread).append(thread, resolve(each));
    appendToClassPath(thread, path);
    boolean redefines = isSet("Can-Redefine-Classes");
    boolean retransforms = isSet("Can-Retransform-Classes");
    if (redefines || retransforms) Instrumenting.enable(thread);
    // It gets no native pointer, and prints no warning.
    Handle instrumentation =
        Calls.construct(
            thread,
            InstrumentationNatives.IMPLEMENTATION,
            "(JZZZ)V",
            0L,
            redefines,
            isSet("Can-Set-Native-Method-Prefix"),
            false);
    Agents.of(thread).add(thread, instrumentation, retransforms);
    Instrumenting.offerImageClasses(thread);
    instrumentation.call(entry, "(Ljava/lang/String;Ljava/lang/String;)V", className, options);
  }

  /** An entry is the path of a URL, which may be relative to the jar. */
  private String resolve(String entry) {
    String decoded =
        thread
            .handle(
                (int)
                    Calls.jdkStatic(
                        thread,
                        "sun/net/www/ParseUtil",
                        "decode",
                        "(Ljava/lang/String;)Ljava/lang/String;",
                        entry))
            .string();
    return decoded.startsWith("/")
        ? decoded
        : path.substring(0, path.lastIndexOf('/') + 1) + decoded;
  }

  private boolean isSet(String attribute) {
    return Boolean.parseBoolean(valueOf(attribute));
  }

  /** Empty if there is no such attribute. */
  private String valueOf(String attribute) {
    if (manifest.isNull()) return "";
    Handle value =
        manifest
            .callObject("getMainAttributes", "()Ljava/util/jar/Attributes;")
            .callObject("getValue", "(Ljava/lang/String;)Ljava/lang/String;", attribute);
    return value.isNull() ? "" : value.string().strip();
  }

  static void appendToClassPath(GuestThread thread, String jar) {
    String method = "appendToClassPathForInstrumentation";
    Handle loader =
        thread.handle(
            (int)
                Calls.jdkStatic(
                    thread,
                    "java/lang/ClassLoader",
                    "getSystemClassLoader",
                    "()Ljava/lang/ClassLoader;"));
    VmMethod append = Members.findMethod(loader.type(), method, "(Ljava/lang/String;)V");
    if (append == null || append.isStatic())
      throw thread.raise(
          "java/lang/UnsupportedOperationException", loader.type() + " has no method " + method);
    Calls.exact(thread, append, loader, jar);
  }
}
