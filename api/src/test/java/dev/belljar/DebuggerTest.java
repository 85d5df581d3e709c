package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachineManager;
import dev.belljar.DebuggerScenes.Scene;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.IsolateListener;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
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

  /**
   * Eclipse has an implementation of its own, in a jar within a jar. On HotSpot too, it knows no
   * modules and cannot read the event of a wait.
   */
  @Tag("long")
  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"TYPES", "MONITORS"})
  void eclipseSeesWhatItDoesOnHotSpot(Scene scene, @TempDir Path folder) throws Exception {
    Path jar = folder.resolve("jdimodel.jar");
    try (InputStream inner = DebuggerTest.class.getResourceAsStream("/jdimodel.jar")) {
      Files.copy(inner, jar);
    }
    try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      Class<?> manager = loader.loadClass("org.eclipse.jdi.internal.VirtualMachineManagerImpl");
      Object client = manager.getConstructor().newInstance();
      // Left to itself, it would ask the workbench for this.
      var known =
          loader.loadClass("org.eclipse.jdi.Bootstrap").getDeclaredField("fVirtualMachineManager");
      known.setAccessible(true);
      known.set(null, client);
      compare((VirtualMachineManager) client, scene);
    }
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
