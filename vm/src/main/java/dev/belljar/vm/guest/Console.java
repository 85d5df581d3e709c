package dev.belljar.vm.guest;

import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.options.LogTopic;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import java.nio.charset.StandardCharsets;

/**
 * What the VM itself writes to a guest's standard streams, when no guest code can. It counts as the
 * guest's output.
 */
public final class Console {
  private static final int STANDARD_OUTPUT = 1;
  private static final int STANDARD_ERROR = 2;

  private Console() {}

  public static void print(GuestThread thread, String text) {
    write(thread, STANDARD_OUTPUT, text);
  }

  /** Switches a topic of the log on or off on standard output. */
  public static void setLogged(Isolate isolate, LogTopic topic, boolean on) {
    isolate.log().setOnStandardOutput(line -> printInPause(isolate, line + "\n"), topic, on);
  }

  public static void printError(GuestThread thread, String text) {
    write(thread, STANDARD_ERROR, text);
  }

  /** Lets no collection start meanwhile, so it serves where references are not in handles. */
  public static void printInPause(Isolate isolate, String text) {
    write(isolate, STANDARD_OUTPUT, text);
  }

  private static void write(GuestThread thread, int fd, String text) {
    try (var _ = thread.blocking()) {
      write(thread.isolate(), fd, text);
    }
  }

  private static void write(Isolate isolate, int fd, String text) {
    try (Descriptor stream = isolate.host().descriptors().use(fd)) {
      stream.write(text.getBytes(StandardCharsets.UTF_8));
    } catch (PosixException closed) {
      // There is nowhere else to say it.
    }
  }
}
