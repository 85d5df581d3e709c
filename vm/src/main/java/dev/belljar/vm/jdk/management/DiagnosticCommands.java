package dev.belljar.vm.jdk.management;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.explain.Inspection;
import dev.belljar.vm.guest.JdkStatics;
import dev.belljar.vm.jdk.lang.SystemPropsNatives;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;
import java.math.BigDecimal;
import java.util.Map;
import java.util.stream.Collectors;

/** The commands of the {@code DiagnosticCommand} bean, by which a guest looks into itself. */
@NativesOf("com/sun/management/internal/DiagnosticCommandImpl")
final class DiagnosticCommands {
  private static final String INFO = "com/sun/management/internal/DiagnosticCommandInfo";

  private static final Map<String, String> DESCRIPTIONS =
      Map.of(
          "GC.class_histogram", "Counts the live objects of each class.",
          "GC.heap_info", "Prints how full the spaces of the heap are.",
          "GC.run", "Collects the garbage.",
          "GC.run_finalization", "Runs the finalizers that are due.",
          "Thread.print", "Prints the stack of every thread.",
          "VM.classloaders", "Prints the tree of class loaders.",
          "VM.flags", "Prints the flags and their values.",
          "VM.system_properties", "Prints the system properties.",
          "VM.uptime", "Prints the time since the start.",
          "VM.version", "Prints the version of the VM and of the JDK.");

  private DiagnosticCommands() {}

  /** The host builds the answers, whose size no limit bounds, so only a trusted guest may ask. */
  static boolean areOffered(GuestThread thread) {
    return thread.isolate().host().access().grants().all();
  }

  @Native
  static String[] getDiagnosticCommands() {
    return DESCRIPTIONS.keySet().toArray(new String[0]);
  }

  @Native
  static Handle getDiagnosticCommandInfo(GuestThread thread, @Ref int bean, Handle names) {
    return Allocation.arrayOf(
        thread,
        thread.jdkClass(INFO),
        names.length(),
        i -> {
          String name = names.objectElement(i).string();
          Handle noArguments = Calls.construct(thread, "java/util/ArrayList", "()V");
          return Calls.construct(
                  thread,
                  INFO,
                  "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZLjava/util/List;)V",
                  name,
                  DESCRIPTIONS.get(name),
                  "Depends on the program",
                  true,
                  noArguments)
              .ref();
        });
  }

  /** The commands never change, so there is nothing to announce. */
  @Native
  static void setNotificationEnabled() {}

  @Native
  static String executeDiagnosticCommand(GuestThread thread, @Ref int bean, String line) {
    if (!areOffered(thread))
      throw thread.raise(
          "java/lang/UnsupportedOperationException", "Diagnostic commands need --allow-all");
    Isolate isolate = thread.isolate();
    String command = line.strip();
    if (command.startsWith("help "))
      return DESCRIPTIONS.getOrDefault(command.substring("help ".length()), "");
    return switch (command) {
      // The dump always shows the locks, which is what -l asks for.
      case "Thread.print", "Thread.print -l" -> Inspection.from(thread).threads();
      case "GC.class_histogram", "GC.heap_info", "VM.classloaders" ->
          Inspection.from(thread).textFor(command);
      case "GC.run" -> {
        isolate.collector().collectFull(thread);
        yield "";
      }
      case "GC.run_finalization" -> {
        Calls.jdkStatic(thread, "java/lang/System", "runFinalization", "()V");
        yield "";
      }
      case "VM.flags" ->
          VmFlag.allOf(isolate).stream()
              .map(VmFlag::asOption)
              .collect(Collectors.joining(" ", "", "\n"));
      case "VM.flags -all" -> VmFlag.table(isolate);
      case "VM.system_properties" -> properties(thread);
      case "VM.uptime" -> BigDecimal.valueOf(VmManagementNatives.getUptime0(thread), 3) + " s\n";
      case "VM.version" ->
          SystemPropsNatives.VM_NAME
              + " version "
              + Runtime.version()
              + "\nJDK "
              + System.getProperty("java.version")
              + "\n";
      default ->
          throw thread.raise(
              Exceptions.ILLEGAL_ARGUMENT,
              "Belljar does not support the diagnostic command '" + command + "'");
    };
  }

  private static String properties(GuestThread thread) {
    Handle text = Calls.construct(thread, "java/io/StringWriter", "()V");
    JdkStatics.object(thread, "java/lang/System", "props")
        .call("store", "(Ljava/io/Writer;Ljava/lang/String;)V", text, null);
    return text.callObject("toString", "()Ljava/lang/String;").string();
  }
}
