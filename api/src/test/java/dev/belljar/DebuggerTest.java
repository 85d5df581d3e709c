package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachineManager;
import dev.belljar.DebuggerScenes.Scene;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.IsolateListener;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A debugger sees in interpreted and in hot code what it sees on HotSpot. */
class DebuggerTest {
  private static final Engine INTERPRETING = Engine.builder().mode(Engine.Mode.INTERPRET).build();
  private static final Engine COMPILING = Engine.builder().mode(Engine.Mode.COMPILE_EARLY).build();

  @AfterAll
  static void close() {
    INTERPRETING.close();
    COMPILING.close();
  }

  @ParameterizedTest
  @EnumSource
  void jdiSeesWhatItDoesOnHotSpot(Scene scene) throws Exception {
    compare(Bootstrap.virtualMachineManager(), scene);
  }

  private static void compare(VirtualMachineManager client, Scene scene) throws Exception {
    String expected;
    try (Debuggee hotSpot = Debuggee.onHotSpot(scene.word())) {
      expected = scene.play(new JdiSession(client, hotSpot));
    }
    try (var cold = new Debuggee.InIsolate(INTERPRETING, Debuggee.settings(), scene.word())) {
      assertEquals(expected, scene.play(new JdiSession(client, cold)), "interpreted");
    }
    try (var hot = new Debuggee.InIsolate(COMPILING, Debuggee.settings(), scene.word())) {
      Set<String> compiled = compiledMethodsOf(hot.isolate);
      assertEquals(expected, scene.play(new JdiSession(client, hot)), "compiled");
      assertTrue(scene.hotMethod == null || compiled.contains(scene.hotMethod), "nothing was hot");
    }
  }

  private static Set<String> compiledMethodsOf(Isolate isolate) {
    Set<String> names = ConcurrentHashMap.newKeySet();
    isolate
        .inVm()
        .listeners()
        .add(
            new IsolateListener() {
              @Override
              public void compiled(VmMethod method, int loopBci, int version, int codeSize) {
                names.add(method.name());
              }
            });
    return names;
  }
}
