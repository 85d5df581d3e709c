package dev.belljar.vm.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.intrinsics.PartialIntrinsic;
import dev.belljar.vm.compiler.intrinsics.PartialIntrinsics;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.Type;

/** What the intrinsics compute is compared with HotSpot in programs/compiler/HostIntrinsics. */
class PartialIntrinsicsTest {
  /** One with a wrong name would never run, and nothing else would notice. */
  @Test
  void eachNamesAMethodOfTheJdk() {
    try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.INTERPRET))) {
      for (String name : PartialIntrinsics.jdkMethods()) {
        int dot = name.indexOf('.');
        int parenthesis = name.indexOf('(');
        VmMethod method =
            engine
                .image()
                .require(name.substring(0, dot))
                .declaredMethod(name.substring(dot + 1, parenthesis), name.substring(parenthesis));
        assertNotNull(method, name);
        PartialIntrinsic intrinsic = PartialIntrinsics.find(method);
        assertNotNull(intrinsic, name);
        String descriptor = HostMethod.of(intrinsic.provider(), intrinsic.name()).descriptor();
        assertEquals(1 + method.signature().count(), Type.getArgumentCount(descriptor), name);
      }
    }
  }
}
