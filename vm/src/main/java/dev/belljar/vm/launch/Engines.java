package dev.belljar.vm.launch;

import dev.belljar.vm.bytecode.Metering;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.Tiering;
import dev.belljar.vm.compiler.intrinsics.InterpretedIntrinsics;
import dev.belljar.vm.compiler.intrinsics.PartialIntrinsics;
import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.explain.ClassLog;
import dev.belljar.vm.explain.Exhaustion;
import dev.belljar.vm.explain.InitializerClues;
import dev.belljar.vm.explain.LastMoment;
import dev.belljar.vm.fuel.Prices;
import dev.belljar.vm.guest.DormantClasses;
import dev.belljar.vm.interpreter.InterpretedCode;
import dev.belljar.vm.jdk.NativeRegistry;
import dev.belljar.vm.jdk.PrebuiltBridges;
import dev.belljar.vm.loading.Verification;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.runtime.IsolateListener;
import dev.belljar.vm.runtime.UpperLayers;
import dev.belljar.vm.swap.NewStatics;
import java.util.ArrayList;
import java.util.List;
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
    UpperLayers.CodeProvider provider =
        method -> {
          Code code = natives.apply(method);
          if (code == null && options.metered()) addMetering(method);
          return decorator.apply(
              method, code != null ? code : new InterpretedCode(method, tiering));
        };
    List<IsolateListener> listeners =
        new ArrayList<>(
            List.of(
                new ClassLog(),
                new InitializerClues(),
                new Exhaustion(),
                new LastMoment.Listener()));
    if (tiering != null) listeners.add(tiering);
    return new Engine(
        options,
        new UpperLayers(
            provider,
            new InterpretedIntrinsics(),
            new Verification(),
            DormantClasses::isStillValid,
            NewStatics::initialize,
            listeners,
            Callers::new));
  }

  private static void addMetering(VmMethod method) {
    if (method.isAbstract() || !method.source().mayRun() || Prices.isFree(method)) return;
    boolean hasShortcut = PartialIntrinsics.find(method) != null;
    method.setBody(Metering.addTo(method.body(), !method.holder().isOfImage(), hasShortcut));
  }
}
