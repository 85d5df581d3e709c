package dev.belljar;

import static dev.belljar.Debuggee.PATIENCE;
import static dev.belljar.Guests.ENGINE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ClassType;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.request.EventRequest;
import dev.belljar.Debuggee.InIsolate;
import java.io.EOFException;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** What a debugger does, or fails to do, harms neither its guest nor the host. */
class DebuggerSafetyTest {
  private static final int ILLEGAL_ARGUMENT = 103;
  private static final int OUT_OF_MEMORY = 110;
  private static final int INVALID_LENGTH = 504;
  private static final String VALUES = "0 8364 content 22\ntotal 4829\n";

  private static InIsolate start(String scene) {
    return new InIsolate(ENGINE, Debuggee.settings(), scene);
  }

  private static JdiSession attach(Debuggee guest) throws Exception {
    return new JdiSession(Bootstrap.virtualMachineManager(), guest);
  }

  @Test
  void noCommandWithWrongDataHarmsTheAgent() throws IOException {
    try {
      for (byte[] input : PacketFuzzer.seeds()) PacketFuzzer.fuzzerTestOneInput(input);
    } finally {
      PacketFuzzer.stop();
    }
  }

  @Test
  void aMalformedPacketGetsAnError() throws Exception {
    try (InIsolate guest = start("values")) {
      try (RawDebugger debugger = new RawDebugger(guest.port())) {
        debugger.runIntoBox();
        assertEquals(99, debugger.ask(77, 1).error());
        assertEquals(20, debugger.ask(9, 1, 123_456L).error());
        assertEquals(21, debugger.ask(2, 1, 1L).error());
        assertEquals(ILLEGAL_ARGUMENT, debugger.ask(9, 1, 1).error());
        assertEquals(ILLEGAL_ARGUMENT, debugger.ask(1, 11, Integer.MAX_VALUE).error());
        assertEquals(ILLEGAL_ARGUMENT, debugger.ask(1, 21, -1).error());
        long ints = debugger.ask(1, 2, "[I").data().getLong(5);
        assertEquals(OUT_OF_MEMORY, debugger.ask(4, 1, ints, Integer.MAX_VALUE).error());
        assertEquals(INVALID_LENGTH, debugger.await(debugger.send(3, 1, 1, new byte[0])).error());
        assertThrows(EOFException.class, debugger::read);
      }
      assertEquals(VALUES, guest.await());
    }
  }

  @Test
  void aHugePacketIsRefusedAtOnceAndSkipped() throws Exception {
    try (InIsolate guest = start("values")) {
      try (RawDebugger debugger = new RawDebugger(guest.port())) {
        byte[] chunk = new byte[1 << 20];
        int id = debugger.send(RawDebugger.HEADER_SIZE + 65 * chunk.length, 1, 11, new byte[0]);
        assertEquals(INVALID_LENGTH, debugger.await(id).error());
        for (int i = 0; i < 65; i++) debugger.write(chunk);
        assertEquals(0, debugger.ask(1, 1).error());
        assertEquals(INVALID_LENGTH, debugger.await(debugger.send(-1, 1, 11, chunk)).error());
      }
      assertEquals(VALUES, guest.await());
    }
  }

  @Test
  void anotherDebuggerCanFollowOneThatHasVanished() throws Exception {
    try (InIsolate guest = start("spinning")) {
      try (Socket browser = new Socket(Debuggee.ANY_PORT.getAddress(), guest.port())) {
        browser.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
        assertEquals(-1, browser.getInputStream().read());
      }
      try (RawDebugger first = new RawDebugger(guest.port())) {
        first.ask(1, 8);
        first.ask(1, 15);
        first.ask(15, 1, (byte) 40, (byte) 2, 0);
      }
      JdiSession second = attach(guest);
      while (second.vm.classesByName("Subject").isEmpty()) Thread.sleep(10);
      ClassType type = second.type("Subject");
      while (type.getValue(type.fieldByName("isReady")).toString().equals("false"))
        Thread.sleep(10);
      second.breakpoint("Subject", "lap").enable();
      second.next();
      second.setLocal("spin", "isDone", second.vm.mirrorOf(true));
      assertEquals("\n0 total 0\n", second.finish());
      assertTrue(guest.isolate.stderr().contains("did not speak JDWP"));
    }
  }

  @Test
  void timeStandsStillAndNeighboursRunOn() throws Exception {
    Duration limit = Duration.ofSeconds(3);
    var settings = Debuggee.settings().limits(Limits.builder().time(limit).build());
    try (InIsolate guest = new InIsolate(ENGINE, settings, "threads")) {
      JdiSession session = attach(guest);
      session.runUntilReady();
      Duration used = guest.isolate.usage().wallTime();
      Guests.assertNextGuestIsUntouched();
      assertTrue(guest.isolate.await(limit).isEmpty());
      assertEquals(used, guest.isolate.usage().wallTime());
      session.vm.dispose();
      assertEquals(
          new Outcome.Exceeded(Outcome.Limit.TIME),
          guest.isolate.await(PATIENCE).orElseThrow().outcome());
    }
  }

  @Test
  void aDebuggerThatReadsNothingCannotDelayAKill() throws Exception {
    try (InIsolate guest = start("values");
        RawDebugger debugger = new RawDebugger(guest.port())) {
      debugger.runIntoBox();
      for (int i = 0; i < 500; i++) debugger.send(1, 20, new byte[0]);
      guest.isolate.close();
      assertInstanceOf(Outcome.Killed.class, guest.isolate.result().orElseThrow().outcome());
      assertEquals("", guest.isolate.stdout());
    }
  }

  /** What the host calls in a guest. */
  public interface Squares {
    int square(int value);
  }

  @Test
  void aCallFromTheHostCanBeSuspended() throws Exception {
    Limits limits = Limits.builder().time(Duration.ofSeconds(2)).build();
    var settings = Settings.builder().classPath(Debuggee.CLASSES).limits(limits);
    try (InIsolate guest =
        new InIsolate(ENGINE.open(settings.debug(Debuggee.ANY_PORT, false).build()))) {
      Squares squares = guest.isolate.statics(Squares.class, "Subject");
      JdiSession session = attach(guest);
      var request = session.breakpoint("Subject", "square");
      request.setSuspendPolicy(EventRequest.SUSPEND_EVENT_THREAD);
      request.enable();
      var result = CompletableFuture.supplyAsync(() -> squares.square(5));
      assertInstanceOf(BreakpointEvent.class, session.next().eventIterator().next());
      session.setLocal("square", "value", session.vm.mirrorOf(6));
      assertTrue(guest.isolate.await(limits.time().plusMillis(200)).isEmpty());
      assertFalse(result.isDone());
      session.vm.dispose();
      assertEquals(36, result.get());
    }
  }

  @Test
  void aDebuggerCanAddMembersToAHotClass() throws Exception {
    byte[] edited =
        DebuggerScenes.greeterWith(
            text ->
                text.replace(
                        "class Greeter {", "class Greeter { long a, b; long n() { return ++b; }")
                    .replace("\"old\"", "\"new\" + n() + \"/\""));
    try (Engine engine = Engine.builder().mode(Engine.Mode.COMPILE_EARLY).build();
        InIsolate guest = new InIsolate(engine, Debuggee.settings(), "redefinition")) {
      JdiSession session = attach(guest);
      session.runUntilReady();
      ClassType type = session.type("Subject$Greeter");
      session.vm.redefineClasses(Map.of(type, edited));
      session.runTo(type.name(), "twice");
      ObjectReference greeter = session.thread.frame(0).thisObject();
      assertEquals(
          "1",
          greeter
              .invokeMethod(session.thread, type.methodsByName("n").getFirst(), List.of(), 0)
              .toString());
      String transcript = session.finish();
      assertTrue(transcript.contains("0 new2/0new3/0\nnew4/1new5/1\n"), transcript);
    }
  }

  @Test
  void anAddedFieldIsInitialisedInAnObjectThatCompiledCodeDidWithout() throws Exception {
    byte[] edited =
        DebuggerScenes.greeterWith(
            text ->
                text.replace("class Greeter {", "class Greeter { int added = 7;")
                    .replace("\"old\"", "\"new\" + added"));
    try (Engine engine = Engine.builder().mode(Engine.Mode.COMPILE_EARLY).build();
        InIsolate guest = new InIsolate(engine, Debuggee.settings(), "passing")) {
      JdiSession session = attach(guest);
      session.runUntilReady();
      session.runTo("Subject", "far");
      session.vm.redefineClasses(Map.of(session.type("Subject$Greeter"), edited));
      String transcript = session.finish();
      assertTrue(transcript.contains("0 new7435\n"), transcript);
    }
  }

  private static byte[] greeterWith(String members) throws IOException {
    return DebuggerScenes.greeterWith(
        text -> text.replace("class Greeter {", "class Greeter { " + members));
  }

  @Test
  void aDebuggerCanLeaveWhileItsSwapWaitsForASuspendedThread() throws Exception {
    byte[] edited =
        greeterWith(
            "static int late = await(); static int await() {"
                + " for (laps = 1; !isReady; ) Thread.yield(); return 1; }");
    try (InIsolate guest = start("redefinition")) {
      JdiSession session = attach(guest);
      session.runUntilReady();
      ClassType subject = session.type("Subject");
      var classFiles = Map.of(session.type("Subject$Greeter"), edited);
      var _ = CompletableFuture.runAsync(() -> session.vm.redefineClasses(classFiles));
      while (subject.getValue(subject.fieldByName("laps")).toString().equals("0")) Thread.sleep(10);
      String transcript = session.finish();
      assertTrue(transcript.contains("0 old0old0\nold1old1\n"), transcript);
    }
  }

  @Test
  void anEditThatNeedsARestartIsNamed() throws Exception {
    byte[] edited = greeterWith("static { total++; }");
    try (InIsolate guest = start("redefinition")) {
      JdiSession session = attach(guest);
      session.runUntilReady();
      session.vm.redefineClasses(Map.of(session.type("Subject$Greeter"), edited));
      String notice = guest.isolate.stderr();
      assertTrue(notice.startsWith("belljar: a restart is needed: Subject$Greeter"), notice);
    }
  }

  @Test
  void theHostCanAddMembersWhileADebuggedGuestRuns() throws Exception {
    byte[] edited = greeterWith("long added;");
    try (InIsolate guest = start("spinning")) {
      JdiSession session = attach(guest);
      session.runUntilReady();
      session.vm.resume();
      var swap =
          CompletableFuture.supplyAsync(
              () -> guest.isolate.redefine(Map.of("Subject$Greeter", edited)));
      assertEquals(
          List.of("Subject$Greeter"),
          assertInstanceOf(Swap.Applied.class, swap.get(PATIENCE.toSeconds(), TimeUnit.SECONDS))
              .redefined());
    }
  }

  @Test
  void aFrameCanBePoppedWhileItsEventIsHeldBack() throws Exception {
    try (InIsolate guest = start("values");
        RawDebugger debugger = new RawDebugger(guest.port())) {
      debugger.runIntoBox();
      byte methodExit = 41;
      debugger.ask(15, 1, methodExit, (byte) 0, 1, (byte) 5, "*Box");
      debugger.ask(1, 15);
      debugger.ask(1, 9);
      Thread.sleep(100);
      debugger.ask(1, 8);
      long thread = 1;
      int frames = debugger.ask(11, 7, thread).data().getInt();
      long newest = debugger.ask(11, 6, thread, 0, 1).data().getLong(Integer.BYTES);
      assertEquals(0, debugger.ask(16, 4, thread, newest).error());
      assertEquals(frames - 1, debugger.ask(11, 7, thread).data().getInt());
    }
  }

  @Test
  void aDebuggerThatAsksForTooMuchMemoryGetsAnError() throws Exception {
    var settings = Debuggee.settings().options("-Xmx16m", "-XX:+ExitOnOutOfMemoryError");
    try (InIsolate guest = new InIsolate(ENGINE, settings, "values")) {
      try (RawDebugger debugger = new RawDebugger(guest.port())) {
        debugger.runIntoBox();
        int length = 17 << 20;
        byte[] text = ByteBuffer.allocate(Integer.BYTES + length).putInt(length).array();
        assertEquals(OUT_OF_MEMORY, debugger.await(debugger.send(1, 11, text)).error());
        byte threadStart = 6;
        byte[] request = new byte[1 << 20];
        Arrays.fill(request, (byte) 13); // Each is the filter PlatformThreadsOnly.
        ByteBuffer.wrap(request).put(threadStart).put((byte) 0).putInt(request.length - 6);
        assertEquals(ILLEGAL_ARGUMENT, debugger.await(debugger.send(15, 1, request)).error());
      }
      assertEquals(VALUES, guest.await());
    }
  }

  @Test
  void aSignalEndsAGuestThatWaitsForItsFirstDebugger() throws Exception {
    String agent = "-agentlib:jdwp=transport=dt_socket,server=y";
    var settings = Settings.builder().classPath(Debuggee.CLASSES).options(agent);
    try (InIsolate guest = new InIsolate(ENGINE, settings, "values")) {
      while (guest.isolate.stdout().isEmpty()) Thread.sleep(10);
      guest.isolate.signal("INT");
      assertEquals(new Outcome.Exited(130), guest.isolate.await(PATIENCE).orElseThrow().outcome());
    }
  }

  @Test
  void aBarePortIsOnLoopbackAndIsAnnounced() throws Exception {
    Settings settings =
        Settings.builder()
            .classPath(Debuggee.CLASSES)
            .options("-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=0")
            .build();
    try (Isolate isolate = ENGINE.start(Program.mainClass("Subject", "values"), settings)) {
      var address = isolate.debugAddress().orElseThrow();
      assertTrue(address.getAddress().isLoopbackAddress());
      assertEquals(
          "Listening for transport dt_socket at address: " + address.getPort(),
          isolate.await().stdout().lines().findFirst().orElseThrow());
    }
  }

  @Test
  void whatCannotBeDebuggedIsRefusedByName() throws Exception {
    Program program = Program.mainClass("Subject", "values");
    assertRefused("counts fuel", () -> Debuggee.settings().deterministic(1).build());
    assertRefused("cannot be debugged", () -> ENGINE.preload(Debuggee.settings().build()));
    try (ServerSocket taken = new ServerSocket()) {
      taken.bind(Debuggee.ANY_PORT);
      var address = (java.net.InetSocketAddress) taken.getLocalSocketAddress();
      Settings settings =
          Settings.builder().classPath(Debuggee.CLASSES).debug(address, true).build();
      assertRefused("cannot listen for a debugger", () -> ENGINE.start(program, settings));
    }
  }

  private static void assertRefused(
      String reason, org.junit.jupiter.api.function.Executable action) {
    String message = assertThrows(IllegalArgumentException.class, action).getMessage();
    assertTrue(message.contains(reason), message);
  }
}
