package dev.belljar.vm.loading;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.LogOutput;
import dev.belljar.vm.options.LogTopic;
import dev.belljar.vm.runtime.Engine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What cannot be compared with HotSpot. The rest is in the programs of the group "linking". */
class ClassLoadingTest {
  @TempDir Path folder;

  @Test
  void logShowsThatJavacsCallSitesNeedNoBootstrapMethod() throws Exception {
    List<String> lines = new CopyOnWriteArrayList<>();
    Outcome outcome =
        run(
            IsolateOptions.builder()
                .addLog(new LogOutput(Set.of(LogTopic.CLASS_LOAD), Set.of(), lines::add, false)),
            """
        public class Main {
          record Point(int x) {}

          public static void main(String[] args) {
            Object point = new Point(1);
            Runnable show = () -> System.out.println(switch (point) {
              case Point(int x) -> x + " of " + point;
              default -> "other";
            });
            show.run();
          }
        }
        """);
    assertEquals(new Outcome(0, "1 of Point[x=1]\n", ""), outcome);
    assertTrue(lines.contains("java.lang.String source: jrt:/java.base"));
    assertTrue(lines.contains("Main source: " + folder.toRealPath().toFile().toURI()));
    assertTrue(
        lines.stream().anyMatch(line -> line.matches("Main\\$\\$Lambda/0x\\w+ source: Main")));
    assertFalse(lines.stream().anyMatch(line -> line.startsWith("java.lang.invoke.CallSite ")));
  }

  @Test
  void namesThatModulesShareInTheHeapAreChargedForEachCopy() throws Exception {
    Outcome outcome =
        run(
            IsolateOptions.builder().maxMetaspace(2 << 20),
            """
        import java.lang.module.*;
        import java.util.*;

        public class Main {
          public static void main(String[] args) {
            var descriptor = ModuleDescriptor.newModule("m").packages(Set.of("p".repeat(50_000))).build();
            var reference = new ModuleReference(descriptor, null) {
              public ModuleReader open() { return null; }
            };
            var finder = new ModuleFinder() {
              public Optional<ModuleReference> find(String name) {
                return Optional.<ModuleReference>of(reference).filter(_ -> name.equals("m"));
              }
              public Set<ModuleReference> findAll() { return Set.of(reference); }
            };
            ModuleLayer boot = ModuleLayer.boot();
            var modules = boot.configuration().resolve(finder, ModuleFinder.of(), Set.of("m"));
            for (boolean keep : new boolean[] {true, false}) {
              List<ModuleLayer> kept = new ArrayList<>();
              try {
                for (int i = 0; i < 50; i++) {
                  if (!keep) kept.clear();
                  kept.add(boot.defineModules(modules, _ -> new ClassLoader() {}));
                }
                System.out.println("fits");
              } catch (OutOfMemoryError e) {
                System.out.println(e.getMessage());
              }
            }
          }
        }
        """);
    assertEquals(new Outcome(0, "Metaspace\nfits\n", ""), outcome);
  }

  private Outcome run(IsolateOptions.Builder options, String source) throws Exception {
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Main.java"), source)));
    options.property("java.class.path", folder.toString());
    try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.INTERPRET));
        Guest guest = Guest.start(engine, options.build(), Program.ofClass("Main"))) {
      return guest.awaitOutcome();
    }
  }
}
