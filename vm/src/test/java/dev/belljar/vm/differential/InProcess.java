package dev.belljar.vm.differential;

import dev.belljar.testing.Booted;
import dev.belljar.testing.Guest;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.snapshot.Preloading;
import dev.belljar.vm.snapshot.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** Engines in the test's own JVM. */
final class InProcess implements Subject {
  /** How programs get an engine, which decides what compiled code may take for constant. */
  enum Sharing {
    /** Each has an engine to itself, as under {@code belljar run}. */
    DEDICATED,
    /** All share the JDK's code, and each runs for the first time, as a new job in a batch does. */
    SHARED,
    /** Each runs three times on its own shared classes and code, the last time preloaded. */
    WARM,
    /** All share an engine, and each boots the JDK instead of starting from a snapshot. */
    BOOTED
  }

  /** One engine, with the snapshot of its booted JDK unless its isolates boot. */
  private final class Started implements AutoCloseable {
    final Engine engine;
    final Snapshot snapshot;

    Started(boolean restores) {
      engine =
          Engines.create(
              new EngineOptions(mode, false, sharing == Sharing.DEDICATED), InProcess.this::watch);
      snapshot = restores ? Snapshot.load(engine, Booted.IMAGE) : null;
    }

    @Override
    public void close() {
      if (snapshot != null) snapshot.close();
      engine.close();
    }
  }

  private final Sharing sharing;
  private final ExecutionMode mode;
  private final Map<Boolean, Started> engines = new HashMap<>();
  private final Queue<InterpretedCode> ownMethods = new ConcurrentLinkedQueue<>();

  InProcess(Sharing sharing, ExecutionMode mode) {
    this.sharing = sharing;
    this.mode = mode;
  }

  private Code watch(VmMethod method, Code code) {
    if (method.holder().loaderId() == Origin.APP_LOADER && code instanceof InterpretedCode own)
      ownMethods.add(own);
    return code;
  }

  @Override
  public List<Run> run(Launch launch) throws InterruptedException {
    IsolateOptions options = JavaFlags.parse(launch);
    Program program = Program.ofClass(launch.mainClass());
    try {
      Snapshot booted =
          sharing == Sharing.BOOTED ? null : engines.computeIfAbsent(true, Started::new).snapshot;
      if (booted == null || !booted.supports(options))
        return List.of(
            await(
                Guest.start(
                    engines.computeIfAbsent(false, Started::new).engine, options, program)));
      if (sharing != Sharing.WARM)
        return List.of(await(Guest.start(booted, options, Guest.allGrants(), program)));
      Run first = await(Guest.start(booted, options, Guest.allGrants(), program));
      try (Snapshot preloaded =
          booted.derive(options, Guest.allGrants().build(), Preloading::classPath)) {
        return List.of(
            first,
            await(Guest.start(booted, options, Guest.allGrants(), program)),
            await(Guest.start(preloaded, options, Guest.allGrants(), program)));
      }
    } finally {
      ownMethods.clear();
      if (sharing == Sharing.DEDICATED) close();
    }
  }

  private Run await(Guest guest) throws InterruptedException {
    try (guest) {
      Outcome outcome = guest.awaitOutcome();
      return new Run(
          outcome,
          ownMethods.stream()
              .filter(code -> code.profile.wasCompiled)
              .map(code -> code.method().name())
              .collect(Collectors.toSet()));
    }
  }

  @Override
  public boolean compilesPredictably() {
    return mode == ExecutionMode.COMPILE_EARLY || mode == ExecutionMode.COMPILE_ALL;
  }

  @Override
  public void close() {
    engines.values().forEach(Started::close);
    engines.clear();
  }

  @Override
  public String toString() {
    return sharing + " " + mode;
  }
}
