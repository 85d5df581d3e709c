package dev.belljar.vm.snapshot;

import dev.belljar.vm.guest.Console;
import dev.belljar.vm.guest.JdkStatics;
import dev.belljar.vm.guest.Throwables;
import dev.belljar.vm.jdk.lang.SystemPropsNatives;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a restored JDK look as if it had booted with the new isolate's settings. It works on the
 * properties that differ from the snapshot's, and renews what the JDK has derived from those.
 */
final class Restoration {
  private static final String SYSTEM = "java/lang/System";
  private static final String VM = "jdk/internal/misc/VM";
  private static final String TMPDIR = "java.io.tmpdir";
  private static final String USER_DIR = "user.dir";
  private static final String DIRECT_MEMORY = "sun.nio.MaxDirectMemorySize";
  private static final String STATIC_PROPERTY = "jdk/internal/util/StaticProperty";
  private static final String PUT = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
  private static final String REMOVE = "(Ljava/lang/Object;)Ljava/lang/Object;";

  static final String ADDED_MODULES = "jdk.module.addmods.";

  /** This property only silences a warning about an option that needs a fresh boot anyway. */
  private static final String LAUNCHER_MODE = "sun.java.launcher.mode";

  static final List<String> MODULE_EDGES =
      List.of("jdk.module.addreads.", "jdk.module.addexports.", "jdk.module.addopens.");
  private static final List<String> LOCALE =
      List.of(
          "user.language",
          "user.script",
          "user.country",
          "user.variant",
          "user.region",
          "user.extensions");

  /**
   * Beside the locale's, those of which {@code StaticProperty} has a copy that nothing else has.
   */
  private static final Set<String> STATIC_COPIES =
      Set.of(
          "java.library.path",
          "java.properties.date",
          "jdk.serialFilter",
          "jdk.serialFilterFactory");

  /** The fields of those that differ on most restores, and so are spared the whole initialiser. */
  private static final Map<String, String> FREQUENT_COPIES =
      Map.of(
          TMPDIR,
          "JAVA_IO_TMPDIR",
          USER_DIR,
          "USER_DIR",
          "user.home",
          "USER_HOME",
          "user.name",
          "USER_NAME");

  /**
   * The properties that the boot reads or sets, and that are dealt with below or that nothing
   * depends on.
   */
  private static final Set<String> OTHERS =
      Set.of(
          ClassPath.PROPERTY,
          DIRECT_MEMORY,
          "stdin.encoding",
          "stdout.encoding",
          "stderr.encoding",
          "sun.java.command",
          "sun.java.launcher",
          LAUNCHER_MODE);

  private final GuestThread thread;
  private final Anchors anchors;
  private final Map<String, String> wanted;

  /** Null stands for a property that is to be removed. */
  private final Map<String, @Nullable String> changes = new HashMap<>();

  private Restoration(GuestThread thread, Anchors anchors) {
    this.thread = thread;
    this.anchors = anchors;
    this.wanted = SystemPropsNatives.ofIsolate(thread);
  }

  /** Whether a restore can give a property another value, although the boot has used it. */
  static boolean canChange(String property) {
    return OTHERS.contains(property)
        || FREQUENT_COPIES.containsKey(property)
        || STATIC_COPIES.contains(property)
        || startsWithAny(property, LOCALE)
        || startsWithAny(property, MODULE_EDGES);
  }

  static boolean startsWithAny(String name, List<String> prefixes) {
    for (String prefix : prefixes) if (name.startsWith(prefix)) return true;
    return false;
  }

  /**
   * Makes this thread the guest's main thread. Returns false if the JDK refused, and has said why.
   */
  static boolean run(GuestThread thread, Anchors anchors) {
    try (var _ = thread.scope()) {
      new Restoration(thread, anchors).apply();
      return true;
    } catch (GuestException e) {
      Thrown thrown = Throwables.copy(thread, thread.handle(thread.takeException()), false);
      Console.print(
          thread,
          "Error occurred during initialization of VM\n"
              + thrown.type()
              + ": "
              + thrown.message()
              + "\n");
      return false;
    }
  }

  private void apply() {
    ThreadLife.adopt(thread, anchors.mainThread());
    ThreadLife.deferServices(thread.isolate(), anchors.services());
    findChanges();
    setProperties();
    setDirectMemoryLimit();
    setDirectories();
    if (changes.containsKey("stdout.encoding"))
      Mirrors.putStatic(thread, SYSTEM, "out", newStream("out").ref());
    if (changes.containsKey("stderr.encoding")) {
      Handle stream = newStream("err");
      Mirrors.putStatic(thread, SYSTEM, "err", stream.ref());
      Mirrors.putStatic(thread, SYSTEM, "initialErr", stream.ref());
    }
    if (changesAny(LOCALE)) setLocale();
    if (changes.containsKey("user.timezone"))
      JdkStatics.clear(thread, "java/util/TimeZone", "defaultTimeZone");
    JdkStatics.reinitialize(thread, "java/lang/ProcessEnvironment");
    String classPath = wanted.getOrDefault(ClassPath.PROPERTY, "");
    if (changes.containsKey(ClassPath.PROPERTY)
        || (changes.containsKey(USER_DIR) && !ClassPath.isAbsolute(classPath)))
      ClassPath.install(thread, classPath);
    if (changesAny(MODULE_EDGES)) addModuleEdges();
    warnOfMissingTemporaryFolder();
    if (anchors.randomDevices().length > 0) RandomDevices.reopen(thread, anchors.randomDevices());
    Seeds.renew(thread, anchors);
    // An application's daemon may be given work at any time, without the VM noticing.
    boolean hasWork = thread.isolate().heap().pendingReferences() != 0;
    for (int object : anchors.services())
      hasWork |= !Services.isService(thread, thread.handle(object));
    if (hasWork) thread.isolate().threads().startServices(thread);
  }

  private void findChanges() {
    for (String name : anchors.properties().keySet())
      if (!wanted.containsKey(name)) changes.put(name, null);
    for (Map.Entry<String, String> property : wanted.entrySet()) {
      String name = property.getKey();
      // The boot would have removed these, and the default modules are there already.
      if (name.startsWith(ADDED_MODULES) || name.equals(LAUNCHER_MODE)) continue;
      if (property.getValue().equals(anchors.properties().get(name))) continue;
      changes.put(name, property.getValue());
      if (!LOCALE.contains(name)) continue;
      // A setting of the user's replaces the platform's for each category too.
      for (String category : List.of(".display", ".format"))
        changes.put(name + category, wanted.get(name + category));
    }
  }

  private boolean changesAny(List<String> prefixes) {
    for (String name : changes.keySet()) if (startsWithAny(name, prefixes)) return true;
    return false;
  }

  private void setProperties() {
    Handle visible = JdkStatics.object(thread, SYSTEM, "props");
    Handle saved = JdkStatics.object(thread, VM, "savedProps");
    boolean copiesAreStale = changesAny(LOCALE);
    for (Map.Entry<String, @Nullable String> change : changes.entrySet()) {
      String name = change.getKey();
      Handle key = thread.handle(Strings.create(thread, name));
      String text = change.getValue();
      Handle value = thread.handle(text == null ? 0 : Strings.create(thread, text));
      set(saved, key, value);
      if (!name.equals(DIRECT_MEMORY)) set(visible, key, value);
      String copy = FREQUENT_COPIES.get(name);
      if (copy != null) Mirrors.putStatic(thread, STATIC_PROPERTY, copy, value.ref());
      copiesAreStale |= STATIC_COPIES.contains(name);
    }
    if (copiesAreStale) JdkStatics.reinitialize(thread, STATIC_PROPERTY);
  }

  private static void set(Handle map, Handle key, Handle value) {
    if (value.isNull()) map.call("remove", REMOVE, key);
    else map.call("put", PUT, key, value);
  }

  private void setDirectMemoryLimit() {
    String limit = wanted.getOrDefault(DIRECT_MEMORY, "");
    long bytes =
        limit.isEmpty()
            ? -1
            : Calls.jdkStatic(
                thread, "java/lang/Long", "parseLong", "(Ljava/lang/String;)J", limit);
    Mirrors.putStatic(
        thread, VM, "directMemory", bytes < 0 ? thread.isolate().heap().max() : bytes);
  }

  private void setDirectories() {
    if (changes.containsKey(TMPDIR)) {
      JdkStatics.reinitialize(thread, "java/io/File$TempDirectory");
      JdkStatics.reinitialize(thread, "java/nio/file/TempFileHelper");
    }
    if (!changes.containsKey(USER_DIR)) return;
    Handle directory = JdkStatics.object(thread, STATIC_PROPERTY, "USER_DIR");
    JdkStatics.object(thread, "java/io/File", "FS").put("userDir", directory);
    Handle provider = JdkStatics.object(thread, "sun/nio/fs/DefaultFileSystemProvider", "INSTANCE");
    if (provider.isNull()) return;
    Handle bytes =
        thread.handle(
            (int)
                Calls.jdkStatic(
                    thread, "sun/nio/fs/Util", "toBytes", "(Ljava/lang/String;)[B", directory));
    provider.getObject("theFileSystem").put("defaultDirectory", bytes);
  }

  private Handle newStream(String name) {
    Handle file =
        Calls.construct(
            thread,
            "java/lang/System$Out",
            "(Ljava/io/FileDescriptor;)V",
            JdkStatics.object(thread, "java/io/FileDescriptor", name));
    return thread.handle(
        (int)
            Calls.jdkStatic(
                thread,
                SYSTEM,
                "newPrintStream",
                "(Ljava/io/OutputStream;Ljava/lang/String;)Ljava/io/PrintStream;",
                file,
                wanted.get("std" + name + ".encoding")));
  }

  private void setLocale() {
    String locale = "java/util/Locale";
    Mirrors.putStatic(
        thread,
        locale,
        "defaultLocale",
        Calls.jdkStatic(thread, locale, "initDefault", "()Ljava/util/Locale;"));
    JdkStatics.clear(thread, locale, "defaultDisplayLocale");
    JdkStatics.clear(thread, locale, "defaultFormatLocale");
  }

  /** The JDK takes them from the properties, and removes those. */
  private void addModuleEdges() {
    Handle layer = JdkStatics.object(thread, SYSTEM, "bootLayer");
    for (String method : List.of("addExtraReads", "addExtraExportsAndOpens"))
      Calls.jdkStatic(
          thread,
          "jdk/internal/module/ModuleBootstrap",
          method,
          "(Ljava/lang/ModuleLayer;)V",
          layer);
  }

  private void warnOfMissingTemporaryFolder() {
    String custom = thread.isolate().options().properties().get(TMPDIR);
    if (custom != null
        && Calls.construct(thread, "java/io/File", "(Ljava/lang/String;)V", custom)
                .call("isDirectory", "()Z")
            == 0) Console.printError(thread, "WARNING: java.io.tmpdir directory does not exist\n");
  }
}
