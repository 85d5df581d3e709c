package dev.belljar.vm.launch;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.guest.Console;
import dev.belljar.vm.guest.Throwables;
import dev.belljar.vm.jdk.lang.ThreadCensus;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.jdk.loading.AgentJar;
import dev.belljar.vm.jdk.management.VmFlag;
import dev.belljar.vm.loading.BootClassPath;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.VmSwitch;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.registry.Global;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a program in a booted isolate as the {@code java} launcher does, from loading it to shutting
 * down.
 */
public final class MainThread {
  /** The exit status when the JDK does not boot . */
  public static final int FAILURE = 1;

  private static final String HELPER = "sun/launcher/LauncherHelper";

  private MainThread() {}

  /** Returns once the isolate has ended. The thread must be the guest's main thread. */
  public static void run(GuestThread thread, Program program) {
    Ending ending = new Ending.Exited(0);
    try (var _ = thread.scope()) {
      prepare(thread, program);
      if (program.mode() != Program.Mode.NONE) callMain(thread, program);
    } catch (GuestException e) {
      ending = reportUncaught(thread);
    }
    shutDown(thread);
    thread.isolate().end(ending);
  }

  /**
   * For an isolate that waits to be called: starts the program's agents and ends the main thread,
   * so that an idle isolate holds no thread of the host's. Returns false if that ended the isolate.
   */
  public static boolean open(GuestThread thread, Program program) {
    try (var _ = thread.scope()) {
      prepare(thread, program);
    } catch (GuestException e) {
      thread.isolate().end(reportUncaught(thread));
      return false;
    }
    ThreadLife.detach(thread);
    return true;
  }

  /** Does all that the options ask for before a main method. */
  private static void prepare(GuestThread thread, Program program) {
    IsolateOptions options = thread.isolate().options();
    if (options.isOn(VmSwitch.PRINT_FLAGS_FINAL))
      Console.print(thread, VmFlag.table(thread.isolate()));
    String bootClassPath = options.properties().get(BootClassPath.PROPERTY);
    if (bootClassPath != null) BootClassPath.of(thread).start(thread, bootClassPath);
    for (Program.Agent agent : program.agents())
      AgentJar.premain(thread, agent.jar(), agent.options());
    if (options.swappable()) Swaps.allow(thread.isolate());
    String settings = options.showSettings();
    if (settings != null) showSettings(thread, settings, options);
  }

  private static Ending reportUncaught(GuestThread thread) {
    try (var _ = thread.scope()) {
      Handle thrown = thread.handle(thread.takeException());
      Ending ending = new Ending.Threw(Throwables.copy(thread, thrown, false));
      var _ = thread.raise(thrown);
      ThreadLife.reportUncaught(thread);
      return ending;
    }
  }

  /** The helper leaves out each size that is zero, as those are that the user did not give. */
  private static void showSettings(GuestThread thread, String option, IsolateOptions options) {
    long stack = options.stackSize() == IsolateOptions.DEFAULT_STACK_SIZE ? 0 : options.stackSize();
    Calls.jdkStatic(
        thread,
        HELPER,
        "showSettings",
        "(ZLjava/lang/String;JJJ)V",
        true,
        option,
        options.heap().initialHeap(),
        options.heap().maxHeap(),
        stack);
  }

  /**
   * JLS 12.1.4. The helper chooses among the four forms of {@code main}, or exits with a message.
   */
  public static void callMain(GuestThread thread, Program program) {
    int mirror =
        (int)
            Calls.jdkStatic(
                thread,
                HELPER,
                "checkAndLoadMain",
                "(ZILjava/lang/String;)Ljava/lang/Class;",
                true,
                program.mode().launcherCode(),
                program.what());
    VmClass mainClass = Mirrors.classOf(thread, thread.handle(mirror).nonNull());
    boolean takesArguments = Mirrors.getStatic(thread, HELPER, "noArgMain") == 0;
    VmMethod main = mainClass.method("main", takesArguments ? "([Ljava/lang/String;)V" : "()V");
    Initialization.ensure(thread, mainClass);
    List<Handle> values = new ArrayList<>();
    if (!main.isStatic()) {
      values.add(thread.handle(Allocation.instance(thread, mainClass)));
      Calls.exact(thread, mainClass.method("<init>", "()V"), values.getFirst());
    }
    List<String> arguments = program.arguments();
    if (takesArguments)
      values.add(
          Allocation.arrayOf(
              thread,
              thread.known().string,
              arguments.size(),
              i -> Strings.create(thread, arguments.get(i))));
    Calls.exact(thread, main, values.toArray());
  }

  /**
   * The main thread ends, so that others can join it, and returns under a new name to wait for
   * them.
   */
  private static void shutDown(GuestThread thread) {
    ThreadLife.detach(thread);
    ThreadCensus.of(thread.isolate()).awaitNoNonDaemons(thread);
    try {
      ThreadLife.attach(thread, "DestroyJavaVM", Global.MAIN_THREAD_GROUP);
      Calls.jdkStatic(thread, "java/lang/Shutdown", "shutdown", "()V");
    } catch (GuestException outOfMemory) {
      thread.takeException();
    }
  }
}
