package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.host.Host;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The system properties that a guest starts with. Of the host's own, only those named here reach
 * it.
 */
@NativesOf("jdk/internal/util/SystemProps$Raw")
public final class SystemPropsNatives {
  public static final String VM_NAME = "Belljar 64-Bit VM";

  private static final String RAW = "jdk/internal/util/SystemProps$Raw";
  private static final String INDEX_SUFFIX = "_NDX";

  /** Facts about the JDK, which host and guest share. */
  private static final List<String> SAME_AS_HOST =
      List.of(
          "java.home",
          "sun.boot.library.path",
          "java.vm.specification.name",
          "java.vm.specification.vendor",
          "java.vm.specification.version",
          "java.vm.version",
          "jdk.debug");

  /**
   * HotSpot's default on Linux. Nothing is loaded from it, but programs expect it to name folders.
   */
  private static final String LIBRARY_PATH =
      "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib";

  private SystemPropsNatives() {}

  /** The platform's properties that differ among the isolates of one host. */
  private static final List<String> PER_ISOLATE =
      List.of(
          "user.dir",
          "user.home",
          "user.name",
          "java.io.tmpdir",
          "stdin.encoding",
          "stdout.encoding",
          "stderr.encoding");

  /** All that an isolate starts with, except what the platform gives alike to every isolate. */
  public static Map<String, String> ofIsolate(GuestThread thread) {
    Map<String, String> properties = ofVm(thread);
    for (String name : PER_ISOLATE)
      properties.putIfAbsent(
          name, Objects.requireNonNull(platformValue(thread.isolate().host(), name)));
    return properties;
  }

  private static Map<String, String> ofVm(GuestThread thread) {
    Map<String, String> properties = new LinkedHashMap<>();
    for (String name : SAME_AS_HOST) properties.put(name, System.getProperty(name, ""));
    properties.put("java.vm.name", VM_NAME);
    properties.put("java.vm.vendor", "Belljar");
    // Or a mocking library would start a process to attach from, and that would reach the host.
    properties.put("jdk.attach.allowAttachSelf", "true");
    properties.put(
        "java.vm.info",
        switch (shownMode(thread)) {
          case MIXED, COMPILE_EARLY -> "mixed mode";
          case INTERPRET -> "interpreted mode";
          case COMPILE_ALL -> "compiled mode";
        });
    if (shownMode(thread) != ExecutionMode.INTERPRET)
      properties.put("sun.management.compiler", "Belljar bytecode compiler");
    properties.put("java.library.path", LIBRARY_PATH);
    properties.put("java.class.path", "");
    properties.putAll(thread.isolate().options().properties());
    return properties;
  }

  /** Names and values in turn. */
  @Native
  static String[] vmProperties(GuestThread thread) {
    List<String> flat = new ArrayList<>();
    for (var property : ofVm(thread).entrySet()) {
      flat.add(property.getKey());
      flat.add(property.getValue());
    }
    return flat.toArray(new String[0]);
  }

  /**
   * The array is positional, and the JDK's constants such as {@code _os_name_NDX} give the
   * positions.
   */
  @Native
  static @Nullable String[] platformProperties(GuestThread thread) {
    @Nullable String[] values = new String[(int) Mirrors.getStatic(thread, RAW, "FIXED_LENGTH")];
    for (VmField field : thread.jdkClass(RAW).fields()) {
      String name = field.name();
      if (!name.endsWith(INDEX_SUFFIX)) continue;
      String key = name.substring(1, name.length() - INDEX_SUFFIX.length()).replace('_', '.');
      values[(int) Mirrors.getStatic(thread, RAW, name)] =
          platformValue(thread.isolate().host(), key);
    }
    return values;
  }

  private static @Nullable String platformValue(Host host, String key) {
    return switch (key) {
      case "user.dir" -> host.workingDirectory().toString();
      case "user.home" -> host.homeDirectory();
      case "user.name" -> host.userName();
      case "java.io.tmpdir" -> host.temporaryDirectory();
      case "display.country",
          "display.language",
          "display.script",
          "display.variant",
          "format.country",
          "format.language",
          "format.script",
          "format.variant" -> {
        int dot = key.indexOf('.');
        String base = "user" + key.substring(dot);
        yield System.getProperty(base + "." + key.substring(0, dot), System.getProperty(base));
      }
      case "stdin.encoding", "stdout.encoding", "stderr.encoding" ->
          host.access().inheritsStreams() ? System.getProperty(key) : "UTF-8";
      case "file.separator",
          "line.separator",
          "path.separator",
          "native.encoding",
          "os.arch",
          "os.name",
          "os.version",
          "sun.arch.data.model",
          "sun.cpu.endian",
          "sun.io.unicode.encoding",
          "sun.jnu.encoding" ->
          System.getProperty(key);
      default -> null;
    };
  }

  /** A guest that counts fuel must do the same work in every mode, so it is not told which. */
  private static ExecutionMode shownMode(GuestThread thread) {
    return thread.isolate().fuel() != null ? ExecutionMode.MIXED : thread.engine().options().mode();
  }
}
