package dev.belljar.vm.compiler;

import dev.belljar.testing.Booted;
import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Repository;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.Target;
import dev.belljar.vm.compiler.parse.CompileRequest;
import dev.belljar.vm.compiler.parse.Parser;
import dev.belljar.vm.compiler.support.Validity;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.FuelOptions;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.snapshot.Snapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Makes the graphs of the methods in {@code Examples.java}. The interpreter first runs their {@code
 * main} for a profile, and its thread then stays to parse them on request.
 */
final class ExampleGraphs implements AutoCloseable {
  private record Request(String method, int budget, CompletableFuture<Graph> graph) {}

  private final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
  private final Engine engine;
  private final Snapshot snapshot;

  ExampleGraphs(Path classes, boolean metered) {
    EngineOptions options = new EngineOptions(ExecutionMode.INTERPRET, false, true);
    engine = Engines.create(metered ? options.withMetering() : options);
    snapshot = Snapshot.load(engine, metered ? Booted.Metered.IMAGE : Booted.IMAGE);
    IsolateOptions.Builder isolate = IsolateOptions.builder();
    if (metered) isolate.fuel(new FuelOptions(Long.MAX_VALUE, false, 0));
    Jdk.compile(
        classes, List.of(Repository.resolve("vm/src/test/resources/compiler/Examples.java")));
    snapshot.restore(
        isolate.property("java.class.path", classes.toString()).build(),
        Guest.allGrants().build(),
        this::serve);
  }

  private void serve(GuestThread thread) {
    VmClass examples =
        ClassLoading.load(thread, thread.isolate().loaders().get(Origin.APP_LOADER), "Examples");
    Initialization.ensure(thread, examples);
    Calls.exact(thread, examples.method("main", "([Ljava/lang/String;)V"), (Object) null);
    while (true) {
      Request request;
      try (var _ = thread.blocking()) {
        request = requests.take();
      } catch (InterruptedException closed) {
        return;
      }
      request.graph().completeAsync(() -> parse(thread, examples, request), Runnable::run);
    }
  }

  private static Graph parse(GuestThread thread, VmClass examples, Request request) {
    VmMethod method =
        Stream.of(examples.methods())
            .filter(each -> each.name().equals(request.method()))
            .findAny()
            .orElseThrow();
    return Parser.parse(
        thread,
        new CompileRequest(
            (InterpretedCode) method.baseline,
            Graph.NOT_OSR,
            Target.IDEAL,
            request.budget(),
            false,
            true,
            new Validity(),
            (_, _) -> {}));
  }

  Graph graph(String method, List<Pass> passes) {
    return graph(method, passes, EntryPoint.NODE_BUDGET);
  }

  Graph graph(String method, List<Pass> passes, int budget) {
    Request request = new Request(method, budget, new CompletableFuture<>());
    requests.add(request);
    Graph graph = request.graph().orTimeout(1, TimeUnit.MINUTES).join();
    Pipeline.optimize(graph, passes);
    return graph;
  }

  @Override
  public void close() {
    engine.close();
    snapshot.close();
  }
}
