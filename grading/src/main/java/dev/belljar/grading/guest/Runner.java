package dev.belljar.grading.guest;

import java.util.List;
import java.util.Map;

/** The host's view of {@link TestRun}. */
public interface Runner {
  String GUEST = "dev.belljar.grading.guest.TestRun";
  String PROBES = "dev/belljar/grading/guest/Probes";

  /**
   * Initialises the libraries, for a snapshot.
   *
   * @param hasPlugins whether the tests or a library may add engines or listeners to JUnit
   */
  void rehearse(boolean mocks, boolean hasPlugins);

  /** Adds the tests and then some folders to the class path. The first is the submission's. */
  void mount(Material tests, List<String> folders);

  /** Lists the tests and containers of some classes, parents first. */
  List<Node> discover(List<String> classNames);

  /** Prepares to run these nodes. Nothing runs except during {@link #next}. */
  void select(List<String> ids);

  /** Runs up to the next event that is not a registration, so that each step has its own limits. */
  List<Event> next();

  /** JaCoCo's probes, by the ids of their classes. */
  Map<Long, boolean[]> probes();
}
