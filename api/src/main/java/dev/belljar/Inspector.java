package dev.belljar;

import dev.belljar.vm.explain.Inspection;
import dev.belljar.vm.host.DumpFile;
import dev.belljar.vm.outcome.IsolateEndedError;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * Looks into a running isolate. Each method stops the guest until it has its answer, runs none of
 * the guest's code, and throws {@link IsolateEndedException} if the isolate has ended. Text that
 * the guest chose has its control characters escaped.
 */
public final class Inspector {
  /**
   * The strongly reachable instances of one class.
   *
   * @param className its binary name, or one such as {@code byte[]}
   * @param instances how many there are
   * @param bytes their own size, without what they refer to
   */
  public record Census(String className, long instances, long bytes) {}

  private interface Question<T, E extends Exception> {
    T ask(Inspection inspection) throws E;
  }

  private final dev.belljar.vm.runtime.Isolate isolate;

  Inspector(dev.belljar.vm.runtime.Isolate isolate) {
    this.isolate = isolate;
  }

  /** {@return each thread's stack, followed by any deadlocks} */
  public String threads() {
    return ask(Inspection::threads);
  }

  /** {@return what the heap holds, most bytes first} */
  public List<Census> histogram() {
    return ask(Inspection::histogram).stream()
        .map(row -> new Census(row.className(), row.instances(), row.bytes()))
        .toList();
  }

  /** {@return the tree of class loaders, one on each line} */
  public String loaders() {
    return ask(Inspection::loaders);
  }

  /**
   * {@return for up to ten loaders that the guest has made, a chain of references that holds it}
   */
  public List<String> pathsToLoaders() {
    return ask(Inspection::pathsToLoaders);
  }

  /**
   * {@return for up to ten instances of a class, a chain of references that holds it}
   *
   * @param className as in the {@link #histogram}
   */
  public List<String> pathsToInstances(String className) {
    return ask(inspection -> inspection.pathsToInstances(className));
  }

  /**
   * Collects the garbage and writes the heap in HPROF format, to a file that only its owner may
   * read.
   *
   * @throws IOException if the file exists already, or cannot be written
   */
  public void dumpHeap(Path file) throws IOException {
    var _ =
        ask(
            inspection -> {
              try (OutputStream out = DumpFile.create(file)) {
                inspection.dumpHeap(out);
              }
              return file;
            });
  }

  /**
   * Writes what {@code belljar jcmd} would get for a command, such as {@code GC.retained}: text in
   * UTF-8, or HPROF for {@code GC.heap_dump}.
   *
   * @throws IllegalArgumentException if there is no such command
   * @throws IOException if the stream throws it
   */
  public void jcmd(String command, OutputStream answer) throws IOException {
    var _ =
        ask(
            inspection -> {
              inspection.answer(command, answer);
              return answer;
            });
  }

  private <T, E extends Exception> T ask(Question<T, E> question) throws E {
    try {
      return question.ask(new Inspection(isolate));
    } catch (IsolateEndedError ended) {
      throw new IsolateEndedException(Objects.requireNonNull(isolate.ending()));
    }
  }
}
