package dev.belljar.vm.launch;

import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.host.ManifestClassPath;
import dev.belljar.vm.loading.BootClassPath;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts a program in a new isolate. */
public final class Launcher {

  private static final String CLASS_PATH = "java.class.path";

  private Launcher() {}

  /** Returns at once. The caller awaits the isolate's end, and closes it. */
  public static Isolate start(
      Engine engine, IsolateOptions options, HostAccess access, Program program) {
    return boot(
        engine,
        options,
        withCodeReadable(access, options, program),
        null,
        thread -> MainThread.run(thread, program));
  }

  /** Returns at once. The action runs on the new isolate's main thread once the JDK has booted. */
  public static Isolate boot(
      Engine engine,
      IsolateOptions options,
      HostAccess access,
      @Nullable IsolateListener listener,
      Consumer<GuestThread> main) {
    Isolate isolate = new Isolate(engine, options, access, listener);

    startMainThread(
        isolate,
        thread -> {
          if (!Boot.run(thread)) {
            isolate.end(new Ending.Exited(MainThread.FAILURE));
            return;
          }
          thread.beginCounting(thread.nanoTime());
          main.accept(thread);
        });
    return isolate;
  }

  public static void startMainThread(Isolate isolate, Consumer<GuestThread> body) {
    GuestThread main = isolate.threads().create(isolate.options().stackSize());
    if (main == null || !isolate.threads().start(main, body))
      isolate.kill("the main thread could not be started");
  }

  /**
   * Naming code to run grants reading it: the class path, the module paths, agents and a source
   * file.
   */
  public static HostAccess withCodeReadable(
      HostAccess access, IsolateOptions options, @Nullable Program program) {
    if (access.grants().all()) return access;
    List<String> paths = new ArrayList<>();
    Program.Mode mode = program == null ? null : program.mode();
    for (var property : options.properties().entrySet()) {
      String name = property.getKey();
      String value = property.getValue();
      if (name.startsWith("jdk.module.patch."))
        addEntries(paths, value.substring(value.indexOf('=') + 1));
      else if (name.equals("jdk.module.path")
          || name.equals("jdk.module.upgrade.path")
          || name.equals(BootClassPath.PROPERTY)) addEntries(paths, value);
      // An empty class path stands for the working directory, but only a main class can need it.
      else if (name.equals(CLASS_PATH) && (!value.isEmpty() || mode == Program.Mode.CLASS))
        addEntries(paths, value);
    }
    List<String> jars = new ArrayList<>();
    if (program != null && mode == Program.Mode.JAR) jars.add(program.what());
    if (program != null) for (Program.Agent agent : program.agents()) jars.add(agent.jar());
    paths.addAll(jars);
    if (program != null && mode == Program.Mode.SOURCE) paths.add(program.arguments().getFirst());
    HostAccess.Builder builder = access.toBuilder();
    for (String path : paths) {
      try {
        Path code = access.workingDirectory().resolve(path);
        builder.allowRead(code);
        if (jars.contains(path))
          for (Path library : ManifestClassPath.of(code)) builder.allowRead(library);
      } catch (InvalidPathException namesNoFile) {
        // The JDK skips such an entry too.
      }
    }
    return builder.build();
  }

  private static void addEntries(List<String> paths, String list) {
    Collections.addAll(paths, list.split(File.pathSeparator, -1));
  }
}
