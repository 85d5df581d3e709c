package dev.belljar;

import com.code_intelligence.jazzer.api.BugDetectors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The Jazzer target that {@code scripts/fuzz packets} runs. An input is a command set, a command
 * and its data, for a guest that an event has suspended. A finding is a crash, a hang, or the error
 * INTERNAL.
 */
public final class PacketFuzzer {
  /** Commands pile up requests and suspensions, so a guest serves only for so many. */
  private static final int INPUTS_PER_GUEST = 5000;

  private static final Engine ENGINE = Engine.builder().mode(Engine.Mode.INTERPRET).build();
  private static Debuggee.InIsolate guest;
  private static RawDebugger debugger;
  private static int inputs;

  private PacketFuzzer() {}

  /** Writes the first inputs into a folder. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    int count = 0;
    for (byte[] input : seeds()) Files.write(folder.resolve("seed-" + count++), input);
  }

  /** Each command, with data of the usual shapes. Ids are small, and a member's has its class's. */
  static List<byte[]> seeds() {
    long thread = 1;
    long type = 2;
    long member = type << 24 | 2;
    long frame = 2L << 32 | 1;
    byte object = 'L';
    List<byte[]> shapes =
        List.of(
            RawDebugger.bytesOf(),
            RawDebugger.bytesOf("LSubject;"),
            RawDebugger.bytesOf(thread, 0, -1),
            RawDebugger.bytesOf(thread, frame, 1, 0, object, 3L),
            RawDebugger.bytesOf(thread, (byte) 'I', 7),
            RawDebugger.bytesOf(type, member),
            RawDebugger.bytesOf(type, 1, member, 3L),
            RawDebugger.bytesOf(type, thread, member, 1, object, 3L, 0),
            RawDebugger.bytesOf(3L, thread, type, member, 0, 1),
            RawDebugger.bytesOf(4L, 0, 1, 3L),
            RawDebugger.bytesOf(1, type, "class file"),
            RawDebugger.bytesOf((byte) 2, (byte) 1, 1, (byte) 7, (byte) 1, type, member, 0L),
            RawDebugger.bytesOf((byte) 1, (byte) 1, 2, (byte) 10, thread, 1, 1, (byte) 1, 1));
    List<byte[]> inputs = new ArrayList<>();
    for (int set = 1; set <= 18; set++) {
      for (int command = 1; command <= (set <= 2 || set == 11 ? 22 : 10); command++) {
        for (byte[] data : shapes)
          inputs.add(
              ByteBuffer.allocate(2 + data.length)
                  .put((byte) set)
                  .put((byte) command)
                  .put(data)
                  .array());
      }
    }
    return inputs;
  }

  /** Jazzer calls this first. It reports any connection but that to the current guest. */
  public static void fuzzerInitialize() {
    var _ =
        BugDetectors.allowNetworkConnections(
            (host, port) -> host.equals(Debuggee.ANY_PORT.getHostString()) && port == guest.port());
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    // The commands Dispose and Exit would only make the run start guests all the time.
    if (input.length < 2 || (input[0] == 1 && (input[1] == 6 || input[1] == 10))) return;
    if (guest == null || ++inputs % INPUTS_PER_GUEST == 0) restart();
    try {
      // One more suspension, so that the guest seldom runs to its end.
      debugger.send(1, 8, new byte[0]);
      debugger.send(input[0], input[1], Arrays.copyOfRange(input, 2, input.length));
      int last = debugger.send(1, 7, new byte[0]);
      for (var packet = debugger.read(); packet.id() != last; packet = debugger.read())
        if (packet.error() == RawDebugger.INTERNAL) throw new AssertionError("INTERNAL");
      if (input[0] != 1 || input[1] != 9) debugger.send(1, 9, new byte[0]);
    } catch (IOException e) {
      // The guest may have been resumed, or told to exit. Closing it shows whether it has crashed.
      if (guest.isolate.result().isEmpty()) awaitEnd(e);
      restart();
    }
  }

  private static void awaitEnd(IOException cause) {
    try {
      if (guest.isolate.await(Debuggee.PATIENCE.dividedBy(10)).isEmpty())
        throw new AssertionError("the agent has stopped answering", cause);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static void stop() throws IOException {
    if (guest == null) return;
    try (Debuggee last = guest;
        RawDebugger _ = debugger) {
      guest = null;
    }
  }

  private static void restart() throws IOException {
    stop();
    guest = new Debuggee.InIsolate(ENGINE, Debuggee.settings(), "values");
    debugger = new RawDebugger(guest.port());
    debugger.runIntoBox();
    // The thread has the id 1 and Box the id 2. These give ids to a box, its arrays and much else.
    debugger.ask(2, 16, 2L, 1);
    debugger.ask(9, 2, 3L, 2, 2L << 24 | 11, 2L << 24 | 12);
    debugger.ask(1, 2, "[I");
    debugger.ask(1, 11, "text");
    debugger.ask(1, 5);
    debugger.ask(2, 2, 2L);
    debugger.ask(2, 19, 2L);
    debugger.ask(1, 3);
  }
}
