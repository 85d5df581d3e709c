package dev.belljar.vm.differential;

import dev.belljar.testing.Outcome;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/** Belljar in one of the configurations that it ships in. */
interface Subject extends AutoCloseable {
  /** What would follow {@code java} on a command line. */
  record Launch(List<String> flags, String classPath, String mainClass) implements Serializable {}

  /**
   * @param compiled the names of the program's own methods that were compiled or inlined by its end
   */
  record Run(Outcome outcome, Set<String> compiled) implements Serializable {}

  /** Runs a program once or, where later runs differ from the first, several times. */
  List<Run> run(Launch launch) throws Exception;

  /** Whether a method that is called often is sure to be compiled before the program ends. */
  boolean compilesPredictably();

  @Override
  void close();
}
