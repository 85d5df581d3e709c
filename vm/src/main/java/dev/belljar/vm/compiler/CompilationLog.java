package dev.belljar.vm.compiler;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.compiler.ir.Graph;
import java.lang.reflect.Modifier;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Prints {@code -XX:+PrintCompilation} in HotSpot's columns, followed by Belljar's own. */
final class CompilationLog {
  /** The log's tier column. Belljar has one compiler, which stands for HotSpot's highest tier. */
  private static final int TIER = 4;

  private final long startNanos = System.nanoTime();
  private final @Nullable String printGraph;
  private int count;

  CompilationLog(@Nullable String printGraph) {
    this.printGraph = printGraph;
  }

  synchronized void compiled(Graph graph, int version, String outcome) {
    VmMethod method = graph.root.method();
    CodeAttribute code = Objects.requireNonNull(method.info().code());
    boolean isLoop = graph.osrPc != Graph.NOT_OSR;
    print(
        String.format(
            Locale.ROOT,
            "%7d %4d %c%c%c   %d       %s::%s%s (%d bytes)   version %d, %d nodes, %s",
            TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos),
            ++count,
            isLoop ? '%' : ' ',
            Modifier.isSynchronized(method.accessFlags()) ? 's' : ' ',
            code.handlers().isEmpty() ? ' ' : '!',
            TIER,
            method.holder().binaryName(),
            method.name(),
            isLoop ? " @ " + method.body().bci(graph.osrPc) : "",
            code.codeLength(),
            version,
            graph.size(),
            outcome));
    if (method.name().equals(printGraph)) System.err.println(graph);
  }

  void print(String line) {
    System.err.println(line.replaceAll("\\p{Cntrl}", "?"));
  }
}
