package dev.belljar.vm.launch;

import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.Tiering;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.jdk.NativeRegistry;
import dev.belljar.vm.loading.Verification;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.EngineOptions;
import dev.belljar.vm.runtime.ExecutionMode;
import java.util.function.BiFunction;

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
    NativeRegistry natives = new NativeRegistry();
    Tiering tiering = options.mode() == ExecutionMode.INTERPRET ? null : new Tiering(options);
    return new Engine(
        options,
        method -> {
          Code code = natives.codeFor(method);
          return decorator.apply(
              method, code != null ? code : new InterpretedCode(method, tiering));
        },
        new Verification());
  }
}
