package dev.belljar.vm.jdk.management;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Backtrace;
import dev.belljar.vm.runtime.Boxes;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The HotSpot flags that mean the same here, for libraries that size objects or buffers by them.
 * None is writable.
 */
@NativesOf(FlagNatives.FLAG)
final class FlagNatives {
  static final String FLAG = "com/sun/management/internal/Flag";
  private static final String ORIGIN = "com/sun/management/VMOption$Origin";

  private FlagNatives() {}

  /** The JDK's C code looks up the origins here. */
  @Native
  static void initialize(GuestThread thread) {
    Initialization.ensure(thread, thread.jdkClass(ORIGIN));
  }

  @Native
  static int getInternalFlagCount(GuestThread thread) {
    return flags(thread).size();
  }

  @Native
  static String[] getAllFlagNames(GuestThread thread) {
    return flags(thread).keySet().toArray(new String[0]);
  }

  /**
   * Fills in the flags with these names, or all if there are no names, and returns how many exist.
   */
  @Native
  static int getFlags(GuestThread thread, Handle names, Handle results, int count) {
    Map<String, Object> flags = flags(thread);
    List<String> all = List.copyOf(flags.keySet());
    int found = 0;
    for (int i = 0; i < Math.min(count, all.size()); i++) {
      String name = names.isNull() ? all.get(i) : names.objectElement(i).string();
      Object value = flags.get(name);
      if (value != null) results.setElement(found++, flag(thread, name, value));
    }
    return found;
  }

  private static Handle flag(GuestThread thread, String name, Object value) {
    boolean given = false;
    for (String argument : thread.isolate().options().vmArguments())
      given |= argument.startsWith("-XX:" + name + "=");
    Handle origin =
        thread.handle((int) Mirrors.getStatic(thread, ORIGIN, given ? "VM_CREATION" : "DEFAULT"));
    Handle box =
        thread.handle(
            value instanceof Boolean on
                ? Boxes.box(thread, Kind.BOOLEAN, on ? 1 : 0)
                : Boxes.box(thread, Kind.LONG, ((Number) value).longValue()));
    return Calls.construct(
        thread,
        FLAG,
        "(Ljava/lang/String;Ljava/lang/Object;ZZL" + ORIGIN + ";)V",
        name,
        box,
        false,
        false,
        origin);
  }

  private static Map<String, Object> flags(GuestThread thread) {
    IsolateOptions options = thread.isolate().options();
    Map<String, Object> flags = new LinkedHashMap<>();
    flags.put("UseCompressedOops", true);
    flags.put("UseCompressedClassPointers", true);
    flags.put("UseCompactObjectHeaders", true); // A header takes eight bytes.
    flags.put("CompactStrings", true);
    flags.put("ObjectAlignmentInBytes", 1 << Layout.WORD_SHIFT);
    flags.put("MaxHeapSize", thread.isolate().heap().max());
    flags.put("MaxMetaspaceSize", options.maxMetaspace());
    flags.put("MaxDirectMemorySize", options.heap().maxDirectMemory());
    flags.put("MaxTenuringThreshold", options.heap().maxTenuringThreshold());
    flags.put("MaxJavaStackTraceDepth", Backtrace.MAX_DEPTH);
    flags.put("ThreadStackSize", options.stackSize() >> 10);
    return flags;
  }
}
