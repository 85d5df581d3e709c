package dev.belljar.vm.launch;

import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.swap.Batch;
import dev.belljar.vm.swap.HotSwap;
import dev.belljar.vm.swap.SwapResult;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Compiles a program again that the JDK's source launcher has started. The launcher's own compiler
 * does it, in the guest, so the options and the error messages are those of the first time.
 */
final class SourceProgram {
  private static final String LAUNCHER = "com/sun/tools/javac/launcher/";
  private static final String FILE = LAUNCHER + "ProgramFileObject";
  private static final String DESCRIPTOR = LAUNCHER + "ProgramDescriptor";

  private SourceProgram() {}

  /** Swaps in what the sources compile to now. */
  static SwapResult swap(GuestThread thread) {
    for (Loader loader : thread.isolate().loaders().all()) {
      Handle object = thread.handle(loader.object);
      if (object.isNull()
          || !object.type().isOfImage()
          || !object.type().name().equals(LAUNCHER + "MemoryClassLoader")) continue;
      try {
        Map<String, byte[]> classFiles = compile(thread, contextOf(thread, object));
        return HotSwap.apply(thread, List.of(new Batch(classFiles, Set.of(loader.id()))));
      } catch (GuestException e) {
        Handle thrown = thread.handle(thread.takeException());
        boolean isFault = thrown.type().name().equals(LAUNCHER + "Fault");
        return new SwapResult.NotCompiled(
            isFault ? "the sources do not compile" : "the compiler threw " + thrown.type());
      }
    }
    return new SwapResult.Refused("the program has not been compiled yet, so a restart is needed");
  }

  /** The loader has its context only as the receiver of a method reference. */
  private static Handle contextOf(GuestThread thread, Handle loader) {
    Handle function = loader.getObject("compileSourceFile");
    return thread.handle((int) function.get(function.type().fields()[0]));
  }

  private static Map<String, byte[]> compile(GuestThread thread, Handle first) {
    Handle path =
        first
            .getObject("descriptor")
            .getObject("fileObject")
            .callObject("getFile", "()Ljava/nio/file/Path;");
    Handle file =
        thread.handle(
            (int)
                Calls.jdkStatic(thread, FILE, "of", "(Ljava/nio/file/Path;)L" + FILE + ";", path));
    Handle descriptor =
        thread.handle(
            (int)
                Calls.jdkStatic(
                    thread, DESCRIPTOR, "of", "(L" + FILE + ";)L" + DESCRIPTOR + ";", file));
    Handle context =
        Calls.construct(
            thread,
            LAUNCHER + "MemoryContext",
            "(Ljava/io/PrintWriter;L" + DESCRIPTOR + ";L" + LAUNCHER + "RelevantJavacOptions;)V",
            first.getObject("out"),
            descriptor,
            first.getObject("options"));
    context.call("compileProgram", "()V");

    Handle compiled = context.getObject("inMemoryClasses");
    Handle names =
        compiled
            .callObject("keySet", "()Ljava/util/Set;")
            .callObject("toArray", "()[Ljava/lang/Object;");
    Map<String, byte[]> classFiles = new TreeMap<>();
    for (int i = 0; i < names.length(); i++) {
      Handle name = names.objectElement(i);
      Handle bytes = compiled.callObject("get", "(Ljava/lang/Object;)Ljava/lang/Object;", name);
      if (!name.string().contains("-"))
        classFiles.put(name.string().replace('.', '/'), bytes.bytes());
    }
    return classFiles;
  }
}
