package dev.belljar.vm.launch;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.Tiering;
import dev.belljar.vm.explain.Exhaustion;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.jdk.NativeRegistry;
import dev.belljar.vm.jdk.PrebuiltBridges;
import dev.belljar.vm.loading.Verification;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Assembles an engine from the layers above the runtime. */
public final class Engines {

  private Engines() {}

  public static Engine create(EngineOptions options) {
    return create(options, (_, code) -> code);
  }

  /**
   * @param decorator may wrap the first code of any method
   */
  public static Engine create(EngineOptions options, BiFunction<VmMethod, Code, Code> decorator) {
    String index = options.expert().prebuiltNatives();
    Function<VmMethod, @Nullable Code> natives =
        index == null ? new NativeRegistry()::codeFor : new PrebuiltBridges(index)::codeFor;
    Tiering tiering = options.mode() == ExecutionMode.INTERPRET ? null : new Tiering(options);
    return new Engine(
        options,
        method -> {
          Code code = natives.apply(method);
          return decorator.apply(
              method, code != null ? code : new InterpretedCode(method, tiering));
        },
        new Verification(),
        new Exhaustion());
  }
}
