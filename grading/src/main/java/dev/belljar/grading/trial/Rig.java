package dev.belljar.grading.trial;

import dev.belljar.Engine;
import dev.belljar.Grants;
import dev.belljar.GuestException;
import dev.belljar.Isolate;
import dev.belljar.IsolateEndedException;
import dev.belljar.IsolateFactory;
import dev.belljar.Limits;
import dev.belljar.Settings;
import dev.belljar.ValueException;
import dev.belljar.files.ScratchFolder;
import dev.belljar.grading.guest.Node;
import dev.belljar.grading.guest.Runner;
import dev.belljar.grading.job.Copies;
import dev.belljar.grading.job.Excerpt;
import dev.belljar.grading.room.Room;
import dev.belljar.grading.room.Warmth;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the isolates that tests run in, from a snapshot in which JUnit has run once. */
public final class Rig {
  /** A system property that is {@code true} in the isolates of tests. */
  public static final String PROPERTY = "belljar.test";

  /** The rehearsal runs only the libraries' code, and does so on a cold engine. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final int KEPT_OUTPUT = 64 << 10;

  private final Warmth warmth;
  private final Room room;
  private final Settings base;
  private final IsolateFactory factory;
  private final Limits limits;
  private final Grants grants;
  private final int seeds;
  private final @Nullable Path files;

  /**
   * The tests that some classes have.
   *
   * @param nodes parents first
   * @param failures for the classes that JUnit could not read
   */
  public record Plan(List<Node> nodes, List<TestResult> failures) {}

  /**
   * @param limits those of each test
   * @param seeds how many deterministic runs each test gets, or zero
   * @param files a folder whose contents each test gets in its working folder
   */
  public Rig(
      Engine engine,
      Room room,
      Libraries libraries,
      Limits limits,
      Grants grants,
      int seeds,
      @Nullable Path files) {
    this.seeds = seeds;
    this.room = room;
    this.limits = limits;
    this.grants = grants;
    this.files = files;
    warmth = new Warmth();
    Settings.Builder common =
        Settings.builder()
            .property(PROPERTY, "true")
            .classPath(libraries.forRunning())
            .assertions(true)
            .options(
                "--add-opens=java.base/jdk.internal.loader=ALL-UNNAMED",
                "--add-opens=java.base/java.util.zip=ALL-UNNAMED");
    base = (seeds > 0 ? common.deterministic(0) : common).build();
    // Grants that a deterministic guest cannot have are refused here, and not for each test.
    var _ = common.grants(grants).build();
    // The copies of a snapshot count fuel only if it did.
    long fuel = limits.fuel() == Long.MAX_VALUE ? Long.MAX_VALUE : Long.MAX_VALUE - 1;
    Limits patient = Limits.builder().cpu(PATIENCE).time(PATIENCE).fuel(fuel).build();
    try {
      factory =
          engine.snapshot(
              base.toBuilder().limits(patient).build(),
              isolate ->
                  isolate
                      .statics(Runner.class, Runner.GUEST)
                      .rehearse(libraries.rehearsesMocks(), libraries.hasPlugins()));
    } catch (GuestException | IsolateEndedException e) {
      throw new IllegalArgumentException(
          "JUnit does not start with these libraries: " + Ending.of(e, patient).message(), e);
    }
  }

  private Rig(Rig other, Limits limits, Grants grants, @Nullable Path files) {
    room = other.room;
    base = other.base;
    factory = other.factory;
    warmth = other.warmth;
    seeds = other.seeds;
    this.limits = limits;
    this.grants = grants;
    this.files = files;
  }

  /** Returns a rig with the same snapshot, for tests that need something else. */
  public Rig with(Limits otherLimits, Grants otherGrants, @Nullable Path otherFiles) {
    return new Rig(this, otherLimits, otherGrants, otherFiles);
  }

  /** Releases the snapshot, which closing the engine does too. */
  public void close() {
    factory.close();
  }

  /** A class that JUnit cannot read costs only that class. */
  public Plan discover(Subject subject, List<String> classNames)
      throws IOException, InterruptedException {
    try {
      return new Plan(
          inIsolate(
              subject,
              perCall(1).toBuilder().fuel(Long.MAX_VALUE).build(),
              0,
              session -> session.runner().discover(classNames)),
          List.of());
    } catch (GuestException | IsolateEndedException | ValueException e) {
      if (classNames.size() == 1) {
        Ending ending = Ending.of(e, limits);
        return new Plan(
            List.of(),
            List.of(TestResult.notRun(classNames.getFirst(), ending.verdict(), ending.message())));
      }
    }
    Plan plan = new Plan(new ArrayList<>(), new ArrayList<>());
    int half = classNames.size() / 2;
    for (var part :
        List.of(classNames.subList(0, half), classNames.subList(half, classNames.size()))) {
      Plan found = discover(subject, part);
      plan.nodes.addAll(found.nodes);
      plan.failures.addAll(found.failures);
    }
    return plan;
  }

  /**
   * @param seed zero for the rig's own way to run
   */
  <T> T inIsolate(Subject subject, Limits allowed, int seed, Function<Session, T> work)
      throws IOException, InterruptedException {
    Excerpt stdout = new Excerpt(KEPT_OUTPUT);
    Excerpt stderr = new Excerpt(KEPT_OUTPUT);
    try (var _ = room.take(limits);
        ScratchFolder folder = ScratchFolder.create()) {
      if (files != null) Copies.into(folder, "", files);
      // The original files are on the class path, since the guest could change its copies.
      List<Path> readable =
          files == null
              ? List.of(subject.classes())
              : List.of(subject.classes(), files.toAbsolutePath());
      Grants own = grants.allowWrite(folder.path());
      for (Path each : readable) own = own.allowRead(each);
      Settings settings =
          (seed > 0 ? base.toBuilder().deterministic(seed) : base.toBuilder())
              .limits(allowed)
              .grants(own)
              .workingDirectory(folder.path())
              .stdout(stdout)
              .stderr(stderr)
              .build();
      try (Isolate isolate = factory.open(settings);
          var ward = room.watch(isolate, limits)) {
        Runner runner = isolate.statics(Runner.class, Runner.GUEST);
        runner.mount(subject.tests(), readable.stream().map(Path::toString).toList());
        return work.apply(new Session(isolate, runner, stdout, stderr, ward));
      }
    }
  }

  /**
   * A test, its set-up and its tear-down are separate calls, each with the limits.
   *
   * @param tests how many tests' worth of time and fuel the isolate's whole life may take
   */
  Limits perCall(int tests) {
    return limits.toBuilder()
        .fuel(limits.fuel() > Long.MAX_VALUE / tests ? limits.fuel() : limits.fuel() * tests)
        .callOutput(limits.output())
        .output(Long.MAX_VALUE)
        .totalTime(limits.time().multipliedBy(4L * tests))
        .build();
  }

  /** All submissions share the attempts at one test, since mostly the libraries were cold. */
  Warmth.Attempts attemptsAt(String id) {
    return warmth.begin(id, limits.cpu());
  }

  int seeds() {
    return seeds;
  }

  boolean allowsEffects() {
    return grants.allowEffects();
  }

  Limits limits() {
    return limits;
  }
}
