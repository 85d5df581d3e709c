package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Versions;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The library's side of hot swap. The limit on time only guards against hangs. */
@Timeout(180)
public class SwapTest {
  public interface Shop {
    void stock(int count);

    String describe();
  }

  private static final String PROGRAM =
      """
       import java.util.*;
       import java.util.function.*;
       public class Subject {
         static final List<Item> ITEMS = new ArrayList<>();
      -  static final Supplier<String> STORED = () -> "old";
      +  static final Supplier<String> STORED = () -> "new";
         public static void stock(int count) { for (int i = 0; i < count; i++) ITEMS.add(new Item(i)); }
         public static String describe() {
           long sum = 0;
           for (Item item : ITEMS.toArray(new Item[0])) sum += item.price();
           return STORED.get() + " " + sum;
         }
       }
       class Item {
         final int number;
      +  long surcharge;
         Item(int number) { this.number = number; }
      -  long price() { return number; }
      +  long price() { return number + ++surcharge; }
       }
      """;

  @TempDir static Path folder;
  private static Versions versions;
  private static Settings swappable;

  @BeforeAll
  static void compile() throws IOException {
    versions = Versions.compile(folder, PROGRAM);
    swappable = Settings.builder().classPath(versions.before()).swappable(true).build();
  }

  @Test
  void aSwapLeavesTheSiblingsOfASnapshotAlone() throws IOException {
    try (Snapshot snapshot =
            Guests.ENGINE.snapshot(
                swappable,
                isolate -> {
                  shopIn(isolate).stock(1000);
                  for (int i = 0; i < 100; i++) shopIn(isolate).describe();
                });
        Isolate changed = snapshot.open(swappable);
        Isolate sibling = snapshot.open(swappable);
        Isolate plain = snapshot.open(Settings.defaults())) {
      Shop shop = shopIn(changed);
      for (int i = 0; i < 100; i++) assertEquals("old 499500", shop.describe());
      assertEquals(
          new Swap.Applied(List.of("Item", "Subject"), List.of()),
          changed.redefine(versions.after()));
      assertEquals("new 500500", shop.describe());
      assertEquals("new 501500", shop.describe());
      assertEquals(
          new Swap.Refused("the isolate was not made swappable"), plain.redefine(versions.after()));
      try (Isolate later = snapshot.open(swappable)) {
        for (Isolate other : List.of(sibling, plain, later))
          assertEquals("old 499500", shopIn(other).describe());
      }
    }
  }

  @Test
  void versionsCanFollowEachOtherFromJarsAndFromMemory() throws IOException {
    Path jar = Jdk.jar(folder.resolve("after.jar"), versions.after());
    try (Isolate isolate = Guests.ENGINE.open(swappable)) {
      Shop shop = shopIn(isolate);
      shop.stock(3);
      for (int round = 0; round < 5; round++) {
        assertInstanceOf(Swap.Applied.class, isolate.redefine(jar));
        assertEquals(new Swap.Applied(List.of(), List.of()), isolate.redefine(jar));
        assertEquals("new 6", shop.describe());
        assertInstanceOf(
            Swap.Applied.class, isolate.redefine(Versions.classesIn(versions.before())));
        assertEquals("old 3", shop.describe());
      }
    }
  }

  @Test
  void aJarOfTheClassPathCanBeOverwrittenAgainAndAgain() throws IOException {
    Path classes =
        Versions.compile(
                folder.resolve("reader"),
"""
 public class Subject {
   public static void stock(int count) {}
   public static String describe() throws Exception {
     return new String(Subject.class.getResourceAsStream("0").readAllBytes());
   }
 }
 class Unloaded {}
""")
            .after();
    Path jar = folder.resolve("reader.jar");
    Files.writeString(classes.resolve("0"), "");
    Jdk.jar(jar, classes);
    try (Isolate isolate = Guests.ENGINE.open(swappable.toBuilder().classPath(jar).build())) {
      assertEquals("", shopIn(isolate).describe());
      for (String text : List.of("one", "and another")) {
        Files.writeString(classes.resolve("0"), text);
        Files.write(jar, Files.readAllBytes(Jdk.jar(folder.resolve("next.jar"), classes)));
        assertEquals(new Swap.Applied(List.of(), List.of()), isolate.redefine(jar));
        assertEquals(text, shopIn(isolate).describe());
      }
    }
  }

  @Test
  void badInputIsNamed() throws IOException {
    byte[] item = Versions.classesIn(versions.after()).get("Item");
    Isolate isolate = Guests.ENGINE.open(swappable);
    try (isolate) {
      assertRefused(
          "Item: java.lang.ClassFormatError", isolate.redefine(Map.of("Item", new byte[3])));
      assertRefused("wrong name: Item", isolate.redefine(Map.of("Subject", item)));
      try (var jdk = Object.class.getResourceAsStream("Number.class")) {

        assertRefused(
            "java.lang.Number: it is not one of the application's classes",
            isolate.redefine(Map.of("java.lang.Number", jdk.readAllBytes())));
      }
      assertThrows(
          IOException.class, () -> isolate.redefine(Files.write(folder.resolve("half.jar"), item)));
      assertEquals("old 0", shopIn(isolate).describe());
    }
    assertThrows(IsolateEndedException.class, () -> isolate.redefine(versions.after()));
  }

  @Test
  void aHeapWithoutRoomForTheLargerObjectsRefuses() throws IOException {
    try (Isolate isolate =
        Guests.ENGINE.open(
            swappable.toBuilder().limits(Limits.builder().heap(32 << 20).build()).build())) {
      shopIn(isolate).stock(800_000);
      assertRefused("Item: the heap has no room", isolate.redefine(versions.after()));
      assertEquals("old 319999600000", shopIn(isolate).describe());
    }
  }

  @Test
  void anInitialiserIsBoundByTheLimitsOfACall() throws IOException {
    Versions endless =
        Versions.compile(
            folder.resolve("endless"),
            """
         public class Subject {
        +  static int added = spin();
           static int spin() { while (true) {} }
           public static void stock(int count) {}
           public static String describe() { return ""; }
         }
        """);
    Limits limits = Limits.builder().cpu(Duration.ofSeconds(2)).build();
    try (Isolate isolate =
        Guests.ENGINE.open(
            swappable.toBuilder().classPath(endless.before()).limits(limits).build())) {
      shopIn(isolate).stock(0);
      assertEquals(
          new Outcome.Exceeded(Outcome.Limit.CPU),
          assertThrows(IsolateEndedException.class, () -> isolate.redefine(endless.after()))
              .outcome());
    }
  }

  @Test
  void anAgentChangesTheJdkOfItsOwnIsolateAlone() throws Exception {
    Path classes =
        Versions.compile(
                folder.resolve("agent"),
                """
         public class Subject {
           static java.lang.instrument.Instrumentation agent;
           public static void agentmain(String options, java.lang.instrument.Instrumentation given) { agent = given; }
           static String hot() {
             String text = "";
             for (int i = 0; i < 300_000; i++) text = java.util.Optional.empty().toString();
             return text;
           }
           public static void main(String[] arguments) throws Exception {
             hot();
             byte[] file = Object.class.getResourceAsStream("/java/util/Optional.class").readAllBytes();
             file = new String(file, "ISO-8859-1").replace("Optional.empty", "Optional.EMPTY").getBytes("ISO-8859-1");
             if (arguments.length > 0) agent.redefineClasses(new java.lang.instrument.ClassDefinition(java.util.Optional.class, file));
             System.out.print(hot());
             System.in.read();
           }
         }
        """)
            .after();
    Path jar =
        Jdk.jar(
            folder.resolve("agent.jar"),
            classes,
            "Main-Class: Subject",
            "Launcher-Agent-Class: Subject",
            "Can-Redefine-Classes: true");
    try (Engine engine = Engine.create();
        PipedOutputStream input = new PipedOutputStream()) {
      Supplier<String> neighbour = () -> engine.run(Program.jar(jar), Settings.defaults()).stdout();
      assertEquals("Optional.empty", neighbour.get());
      Settings waiting = Settings.builder().stdin(new PipedInputStream(input)).build();
      try (Isolate changer = engine.start(Program.jar(jar, "change"), waiting)) {
        while (changer.stdout().isEmpty() && changer.result().isEmpty()) Thread.sleep(5);
        assertEquals("Optional.EMPTY", changer.stdout(), changer.stderr());
        for (int i = 0; i < 3; i++) assertEquals("Optional.empty", neighbour.get());
      }
      // Shared code has by now inlined the method again, behind a test.
      assertEquals(
          "Optional.EMPTY", engine.run(Program.jar(jar, "change"), Settings.defaults()).stdout());
    }
  }

  /** Prints how long each swap took. */
  @Test
  @Tag("long")
  void aMillionLiveObjectsGainAField() throws IOException {
    List<Long> millis = new ArrayList<>();
    for (int round = 0; round < 5; round++) {
      try (Isolate isolate =
          Guests.ENGINE.open(
              swappable.toBuilder().limits(Limits.builder().heap(256 << 20).build()).build())) {
        shopIn(isolate).stock(1_000_000);
        long start = System.nanoTime();
        assertInstanceOf(Swap.Applied.class, isolate.redefine(versions.after()));
        millis.add(Duration.ofNanos(System.nanoTime() - start).toMillis());
        assertEquals("new 500000500000", shopIn(isolate).describe());
      }
    }
    System.out.println("a field for a million objects, in ms: " + millis);
  }

  private static Shop shopIn(Isolate isolate) {
    return isolate.statics(Shop.class, "Subject");
  }

  private static void assertRefused(String part, Swap swap) {
    assertTrue(assertInstanceOf(Swap.Refused.class, swap).reason().contains(part), swap::toString);
  }
}
