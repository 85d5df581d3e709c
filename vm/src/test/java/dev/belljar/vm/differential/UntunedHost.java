package dev.belljar.vm.differential;

import dev.belljar.testing.Jdk;
import dev.belljar.vm.options.ExecutionMode;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;

/**
 * A shared engine in a JVM that has only the options which the manual asks of an embedder. So it
 * has the host's default collector, thresholds and stack sizes.
 */
final class UntunedHost implements Subject {
  private final ExecutionMode mode;
  private final Process process;
  private final ObjectOutputStream requests;
  private final ObjectInputStream replies;

  UntunedHost(ExecutionMode mode) throws IOException {
    this.mode = mode;
    process =
        new ProcessBuilder(Jdk.embedder(UntunedHost.class, mode.name()))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    requests = new ObjectOutputStream(process.getOutputStream());
    requests.flush();
    replies = new ObjectInputStream(process.getInputStream());
  }

  /** The other process. It answers each launch with its runs, or with what went wrong. */
  public static void main(String[] arguments) throws Exception {
    ObjectOutputStream out = new ObjectOutputStream(System.out);
    out.flush();
    ObjectInputStream in = new ObjectInputStream(System.in);
    Subject subject = new InProcess(InProcess.Sharing.SHARED, ExecutionMode.valueOf(arguments[0]));
    while (true) {
      Launch launch = (Launch) in.readObject();
      try {
        out.writeObject(subject.run(launch).getFirst());
      } catch (AssertionError | RuntimeException failure) {
        out.writeObject(failure);
      }
      out.flush();
    }
  }

  @Override
  public List<Run> run(Launch launch) throws IOException, ClassNotFoundException {
    requests.writeObject(launch);
    requests.flush();
    Object reply = replies.readObject();
    if (reply instanceof Throwable failure) throw new AssertionError(failure);
    return List.of((Run) reply);
  }

  @Override
  public boolean compilesPredictably() {
    return mode != ExecutionMode.MIXED && mode != ExecutionMode.INTERPRET;
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }

  @Override
  public String toString() {
    return "an untuned host, " + mode;
  }
}
