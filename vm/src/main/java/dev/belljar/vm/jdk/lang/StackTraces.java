package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.NullPointerMessage;
import dev.belljar.vm.options.VmSwitch;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Backtrace;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import dev.belljar.vm.stack.StackCursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the frames of throwables and of threads into {@code StackTraceElement}s. */
@NativesOf({
  "java/lang/Throwable",
  "java/lang/StackTraceElement",
  "java/lang/NullPointerException",
  "java/lang/Thread"
})
public final class StackTraces {
  private static final String ELEMENT = "java/lang/StackTraceElement";
  private static final int NO_LINE = -1;
  private static final int NATIVE_LINE = -2;

  private StackTraces() {}

  @Native(descriptor = "(I)Ljava/lang/Throwable;")
  static Handle fillInStackTrace(GuestThread thread, Handle self) {
    Backtrace.fill(thread, self);
    return self;
  }

  @Native
  static void initStackTraceElements(
      GuestThread thread, Handle elements, Handle backtrace, int depth) {
    List<Position> frames = Backtrace.read(thread, backtrace);
    if (elements.length() != depth || frames.size() < depth)
      throw thread.raise("java/lang/IndexOutOfBoundsException", null);
    for (int i = 0; i < depth; i++) {
      try (var _ = thread.scope()) {
        describe(thread, elements.objectElement(i), frames.get(i).method(), frames.get(i).bci());
      }
    }
  }

  @Native
  static void initStackTraceElement(GuestThread thread, Handle element, Handle frame) {
    describe(thread, element, StackWalkerNatives.methodOf(thread, frame), frame.getInt("bci"));
  }

  @Native
  static @Nullable String getExtendedNPEMessage(GuestThread thread, Handle self) {
    if (!thread.isolate().options().isOn(VmSwitch.SHOW_CODE_DETAILS_IN_EXCEPTION_MESSAGES))
      return null;
    Handle backtrace = self.getObject("backtrace");
    if (backtrace.isNull() || !Backtrace.startsWhereThrown(backtrace)) return null;
    Position top = Backtrace.read(thread, backtrace).getFirst();
    return NullPointerMessage.describe(
        top.method().source().file(), top.method().info(), top.bci());
  }

  @Native
  static @Nullable Handle getStackTrace0(GuestThread thread, Handle self) {
    List<Position> frames;
    try (var _ = thread.isolate().safepoints().stopOthers(thread)) {
      GuestThread runner = ThreadLife.runnerOf(thread, self.ref());
      if (runner == null) return null;
      frames = framesOf(runner, thread.isolate().options().maxTraceDepth(), false);
    }
    return elements(thread, frames);
  }

  @Native
  static Handle dumpThreads(GuestThread thread, Handle threads) {
    // Keyed by runner, so that naming one thread a million times costs the host one trace.
    Map<Integer, List<Position>> traces = new HashMap<>();
    try (var _ = thread.isolate().safepoints().stopOthers(thread)) {
      for (GuestThread each : thread.isolate().threads().all())
        traces.put(each.id(), framesOf(each, Backtrace.MAX_DEPTH, true));
    }
    return Allocation.arrayOf(
        thread,
        thread.classes.arrayOf(thread.jdkClass(ELEMENT)),
        threads.length(),
        i -> {
          thread.poll();
          GuestThread runner = ThreadLife.runnerOf(thread, (int) threads.element(i));
          List<Position> frames = runner == null ? null : traces.get(runner.id());
          return frames == null ? 0 : elements(thread, frames).ref();
        });
  }

  /**
   * The frames of the current thread or of one that is stopped. As in HotSpot, only dumps of all
   * threads show hidden ones.
   */
  public static List<Position> framesOf(GuestThread target, int maxDepth, boolean withHidden) {
    List<Position> frames = new ArrayList<>();
    StackCursor cursor = new StackCursor(target);
    for (Position frame = cursor.next();
        frame != null && frames.size() < maxDepth;
        frame = cursor.next()) {
      if (withHidden || !frame.method().isHidden()) frames.add(frame);
    }
    return frames;
  }

  public static Handle elements(GuestThread thread, List<Position> frames) {
    VmClass type = thread.jdkClass(ELEMENT);
    Initialization.ensure(thread, type);
    return Allocation.arrayOf(
        thread,
        type,
        frames.size(),
        i -> {
          Handle element = thread.handle(Allocation.instance(thread, type));
          describe(thread, element, frames.get(i).method(), frames.get(i).bci());
          return element.ref();
        });
  }

  private static void describe(GuestThread thread, Handle element, VmMethod method, int bci) {
    Handle mirror = thread.handle(Mirrors.of(thread, method.holder()));
    element.put("declaringClassObject", mirror);
    element.put("declaringClass", ClassNatives.initClassName(thread, mirror));
    element.put("methodName", Strings.intern(thread, method.name()));
    String file = method.source().file().attributes().sourceFile();
    element.put("fileName", file == null ? 0 : Strings.intern(thread, file));
    CodeAttribute code = method.info().code();
    element.put("lineNumber", code == null ? NATIVE_LINE : bci < 0 ? NO_LINE : code.lineAt(bci));
    element.put("classLoaderName", follow(mirror, "classLoader", "name"));
    element.put("moduleName", follow(mirror, "module", "name"));
    String version = thread.isolate().modules().versionOf(method.holder());
    element.put("moduleVersion", version == null ? 0 : Strings.intern(thread, version));
  }

  /** Follows a chain of fields as far as the first null. */
  private static Handle follow(Handle start, String... fields) {
    Handle object = start;
    for (String field : fields) if (!object.isNull()) object = object.getObject(field);
    return object;
  }
}
