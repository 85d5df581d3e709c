package dev.belljar;

import dev.belljar.files.Sources;
import dev.belljar.internal.files.Inputs;
import dev.belljar.internal.javac.Answer;
import dev.belljar.internal.javac.CompilerCalls;
import dev.belljar.vm.host.file.TemporaryFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's compiler as a guest, for many compilations against one class path. It keeps an isolate
 * with the jars open for each thread that has used it at once, and runs no annotation processor.
 *
 * <p>Sources are UTF-8, or UTF-16 with a byte order mark. Any other byte is an error in a literal,
 * and harmless in a comment. A public class may be in a file of any name.
 */
public final class Javac implements AutoCloseable {

  private final Engine engine;
  private final List<Path> classPath;
  private final Limits limits;
  private final Deque<Worker> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  private record Worker(Isolate isolate, CompilerCalls calls, Inputs jars) {}

  Javac(Engine engine, Settings settings) {
    this.engine = engine;
    classPath = settings.classPath();
    limits = settings.limits().toBuilder().valueSize(4L * Sources.MAX_BYTES).build();
  }

  /**
   * Compiles all of the files into a temporary folder. The caller closes the result.
   *
   * @throws UncheckedIOException if the host cannot make a folder
   */
  public Compilation compile(Sources sources) {
    return compile(sources, Map.of());
  }

  /**
   * As {@link #compile(Sources)}, with more classes behind the class path.
   *
   * @param classFiles by their relative paths, as {@link Compilation#classFiles} gives them
   */
  public Compilation compile(Sources sources, Map<String, byte[]> classFiles) {
    return compile(() -> sources, classFiles, new Inputs(classPath), null);
  }

  /**
   * As {@link #compile(Sources)}, for the {@code .java} files of folders and zips, and for single
   * files of any name. {@link Compilation#isCurrent} notices when they change.
   *
   * @throws IllegalArgumentException if {@link Sources#read} refuses the files
   */
  public Compilation compile(List<Path> sources) {
    return compileInto(sources, null);
  }

  Compilation compileInto(List<Path> given, @Nullable Path classes) {
    List<Path> sources = given.stream().map(Path::toAbsolutePath).toList();
    Inputs inputs = new Inputs(Stream.concat(sources.stream(), classPath.stream()).toList());
    inputs.watchSources(
        sources.stream().filter(Files::isDirectory).toList(),
        file -> Sources.isJava(file.toString()));
    return compile(() -> Sources.read(sources, Sources::isJava), Map.of(), inputs, classes);
  }

  private interface Reading {
    Sources read() throws IOException;
  }

  private Compilation compile(
      Reading sources, Map<String, byte[]> classFiles, Inputs inputs, @Nullable Path classes) {
    Compilation.Output output = Compilation.Output.at(classes);
    try {
      return compile(sources.read(), classFiles, inputs, output);
    } catch (IOException e) {
      Result fault = new Result(new Outcome.Exited(Compilation.FAULT), "error: " + e, Usage.NONE);
      return new Compilation(output, inputs, "", fault);
    } catch (RuntimeException | Error e) {
      output.close();
      throw e;
    }
  }

  private Compilation compile(
      Sources sources, Map<String, byte[]> classFiles, Inputs inputs, Compilation.Output output)
      throws IOException {
    Outcome outcome = new Outcome.Exited(Compilation.ERRORS);
    if (sources.files().isEmpty())
      return new Compilation(
          output, inputs, "", new Result(outcome, "error: there is no .java file\n", Usage.NONE));
    Worker worker = null;
    try {
      worker = take();
      Usage before = worker.isolate.usage();
      Answer answer = worker.calls.compile(sources.files(), classFiles);
      Usage usage = worker.isolate.usage().since(before);
      idle.push(worker);
      worker = null;
      if (closed) close();
      inputs.addPackages(answer.packages());
      if (!answer.mainClass().isEmpty()) {
        write(answer.classFiles(), output.folder());
        outcome = new Outcome.Exited(0);
      }
      String messages = answer.messages();
      messages = messages.substring(0, (int) Math.min(messages.length(), limits.output()));
      return new Compilation(
          output, inputs, answer.mainClass(), new Result(outcome, messages, usage));
    } catch (IsolateEndedException ended) {
      outcome = ended.outcome();
    } catch (CancellationException interrupted) {
      outcome = new Outcome.Killed("the thread was interrupted");
    } catch (ValueException tooLarge) {
      outcome = new Outcome.Exceeded(Outcome.Limit.OUTPUT);
    } catch (GuestException thrown) {
      outcome = isOutOfMemory(thrown) ? new Outcome.OutOfMemory(thrown) : new Outcome.Threw(thrown);
    } finally {
      if (worker != null) worker.isolate.close();
    }
    return new Compilation(output, inputs, "", new Result(outcome, "", Usage.NONE));
  }

  private static boolean isOutOfMemory(GuestException thrown) {
    return thrown.isOutOfMemory()
        || (thrown.getCause() instanceof GuestException cause && isOutOfMemory(cause));
  }

  private void write(Map<String, byte[]> classFiles, Path folder) throws IOException {
    long room = limits.bytesWritten();
    for (var each : classFiles.entrySet()) {
      Path file = folder.resolve(each.getKey()).normalize();
      room -= each.getValue().length;
      if (room < 0) throw new IOException("the classes pass the limit on bytes written");
      if (!file.startsWith(folder)) throw new IOException(each.getKey() + " names no class");
      Files.createDirectories(file.getParent());
      Files.write(file, each.getValue());
    }
  }

  private Worker take() throws IOException {
    for (Worker worker = idle.poll(); worker != null; worker = idle.poll()) {
      if (worker.jars.areCurrent() && worker.isolate.result().isEmpty()) return worker;
      worker.isolate.close();
    }
    Inputs jars = new Inputs(classPath);
    Grants grants = Grants.none();
    for (Path entry : classPath) grants = grants.allowRead(entry);
    try (TemporaryFolder program = CompilerCalls.install()) {
      // No other program shapes the compiler's shared code, so copies would cost more than they
      // save.
      Isolate isolate =
          engine.open(
              Settings.builder()
                  .classPath(program.path())
                  .limits(limits)
                  .grants(grants)
                  .options("-XX:-SpecializeSharedCode")
                  .build());
      try {
        CompilerCalls calls = isolate.statics(CompilerCalls.class, CompilerCalls.GUEST);
        calls.open(classPath.stream().map(Path::toString).toList());
        return new Worker(isolate, calls, jars);
      } catch (RuntimeException | Error e) {
        isolate.close();
        throw e;
      }
    }
  }

  /** Releases the isolates. Compilations stay valid. */
  @Override
  public void close() {
    closed = true;
    for (Worker worker = idle.poll(); worker != null; worker = idle.poll()) worker.isolate.close();
  }
}
