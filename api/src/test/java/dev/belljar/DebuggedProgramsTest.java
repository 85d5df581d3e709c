package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.ObjectCollectedException;
import com.sun.jdi.OpaqueFrameException;
import com.sun.jdi.StackFrame;
import com.sun.jdi.ThreadReference;
import com.sun.jdi.VMDisconnectedException;
import com.sun.jdi.VMOutOfMemoryException;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.event.EventSet;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The differential suite's programs print what they do on HotSpot, while a debugger keeps
 * suspending them and reading their frames. So compiled code deoptimises at all kinds of places,
 * and goes on with the values that the debugger has seen.
 */
@Tag("long")
class DebuggedProgramsTest {
  private static final int FRAMES_READ = 6;

  static List<String> programs() throws IOException {
    Pattern wanted = Pattern.compile(System.getProperty("programs", "^compiler/"));
    Path root = Repository.resolve("vm/src/test/programs");
    try (Stream<Path> files = Files.walk(root, 2)) {
      return files
          .map(file -> root.relativize(file).toString())
          .filter(name -> name.endsWith(".java") && wanted.matcher(name).find())
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("programs")
  void printsWhatItDoesOnHotSpot(String name, @TempDir Path classes) throws Exception {
    Path source = Repository.resolve("vm/src/test/programs/" + name);
    String main = source.getFileName().toString().replace(".java", "");
    String[] flags =
        Files.readAllLines(source).stream()
            .filter(line -> line.startsWith("// flags: "))
            .flatMap(line -> Stream.of(line.substring("// flags: ".length()).split(" +")))
            .toArray(String[]::new);
    Jdk.compile(classes, List.of(source));
    var expected = Jdk.java((Object[]) flags).with(List.of("-cp", classes, main)).run();
    Settings settings =
        Debuggee.settings().limits(Limits.none()).classPath(classes).options(flags).build();
    try (Engine engine = Engine.builder().mode(Engine.Mode.COMPILE_EARLY).dedicated(true).build();
        var guest = new Debuggee.InIsolate(engine.start(Program.mainClass(main), settings))) {
      VirtualMachine vm = new JdiSession(Bootstrap.virtualMachineManager(), guest).vm;
      assertTrue(pester(vm, name.length() % 2 == 0) > 0);
      assertEquals(expected.status() + " " + expected.stdout(), guest.await());
    }
  }

  /** Returns the number of frames that it has read by the program's end. */
  private static int pester(VirtualMachine vm, boolean watchesExceptions) throws Exception {
    int frames = 0;
    try {
      if (watchesExceptions)
        vm.eventRequestManager().createExceptionRequest(null, false, true).enable();
      while (true) {
        EventSet events = vm.eventQueue().remove(5);
        if (events != null) events.resume();
        vm.suspend();
        for (ThreadReference thread : vm.allThreads()) frames += read(thread);
        vm.resume();
      }
    } catch (VMDisconnectedException ended) {
      return frames;
    }
  }

  private static int read(ThreadReference thread) throws Exception {
    List<StackFrame> frames = thread.frames(0, Math.min(FRAMES_READ, thread.frameCount()));
    for (StackFrame frame : frames) {
      try {
        if (frame.location().method().isNative()) continue;
        frame.getValues(frame.visibleVariables());
      } catch (AbsentInformationException | ObjectCollectedException | VMOutOfMemoryException e) {
        // A spun class has no variables, and a program may fill its heap.
      } catch (OpaqueFrameException e) {
        var places = frames.stream().map(StackFrame::location).toList();
        throw new AssertionError(frame.location().method() + " is opaque in " + places, e);
      }
    }
    return frames.size();
  }
}
