package dev.belljar.vm.snapshot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.testing.Booted;
import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.MainThread;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Engine;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;

/** An engine with its boot snapshot, and a jar of the programs that these tests run. */
final class Tenants implements AutoCloseable {
  final Engine engine = Engines.create(EngineOptions.of(ExecutionMode.MIXED));
  final Snapshot boot = Snapshot.load(engine, Booted.IMAGE);
  final Path jar;

  Tenants(Path folder) throws URISyntaxException {
    Path sources = Path.of(Tenants.class.getResource("/snapshot").toURI());
    Path classes = folder.resolve("classes");
    Jdk.compile(classes, List.of(sources.resolve("Tenant.java"), sources.resolve("Settings.java")));
    jar = folder.resolve("tenants.jar");
    Jdk.tool("jar", "--create", "--file", jar, "-C", classes, ".");
  }

  IsolateOptions.Builder options() {
    return IsolateOptions.builder().property("java.class.path", jar.toString());
  }

  /** What {@code Tenant} prints. */
  String run(Snapshot snapshot, String... arguments) throws InterruptedException {
    return run(snapshot, Guest.allGrants(), arguments);
  }

  String run(Snapshot snapshot, HostAccess.Builder access, String... arguments)
      throws InterruptedException {
    try (Guest guest =
        Guest.start(snapshot, options().build(), access, Program.ofClass("Tenant", arguments))) {
      Outcome outcome = guest.awaitOutcome();
      assertEquals(new Outcome(0, outcome.stdout(), ""), outcome);
      return outcome.stdout();
    }
  }

  /** Freezes an isolate in which {@code Tenant} has run. */
  Snapshot derive(Snapshot parent, String... arguments) {
    return parent.derive(
        options().build(),
        Guest.allGrants().variable("WHO", "parent").build(),
        thread -> MainThread.callMain(thread, Program.ofClass("Tenant", arguments)));
  }

  @Override
  public void close() {
    boot.close();
    engine.close();
  }
}
