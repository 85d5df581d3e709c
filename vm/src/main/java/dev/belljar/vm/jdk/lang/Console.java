package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.runtime.GuestThread;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** What the VM itself writes to a guest's standard streams, when no guest code can. */
public final class Console {
  private Console() {}

  public static void print(GuestThread thread, String text) {
    write(thread, thread.isolate().host().access().stdout(), text);
  }

  static void printError(GuestThread thread, String text) {
    write(thread, thread.isolate().host().access().stderr(), text);
  }

  private static void write(GuestThread thread, OutputStream stream, String text) {
    try (var _ = thread.blocking()) {
      stream.write(text.getBytes(StandardCharsets.UTF_8));
      stream.flush();
    } catch (IOException closed) {
      // There is nowhere else to say it.
    }
  }
}
