package dev.belljar.vm.compiler;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.interpreter.HotCodeListener;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.stack.Frames;
import org.jspecify.annotations.Nullable;

/** The compiler of one engine: what the {@link MethodCompiler}s of all its methods share. */
public final class Tiering implements HotCodeListener.Factory {
  private static final int MAX_INSTRUCTIONS = 12_000;

  final Thresholds thresholds;
  final @Nullable CompilationLog log;
  final CompilerThreads threads = new CompilerThreads();

  public Tiering(EngineOptions options) {
    thresholds = Thresholds.of(options.mode());
    log = options.printCompilation() ? new CompilationLog(options.expert().printGraph()) : null;
  }

  @Override
  public @Nullable HotCodeListener listenTo(InterpretedCode code) {
    MethodBody body = code.method().body();
    if (body.length() > MAX_INSTRUCTIONS || Frames.interpretedSize(body) > Frames.MAX_COMPILED_SIZE)
      return null;
    code.heatThreshold = thresholds.methodHeat();
    code.loopPeriodMask = thresholds.loopPeriod() - 1;
    return new MethodCompiler(this, code);
  }
}
