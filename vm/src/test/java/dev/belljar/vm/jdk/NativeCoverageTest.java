package dev.belljar.vm.jdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Accounts for every native method in the JDK image, and writes the list to {@code
 * target/natives.txt}.
 */
class NativeCoverageTest {
  private static final Path REFUSALS = Path.of("src/test/resources/refused-natives.txt");
  private static final Set<String> COMPLETE_MODULES =
      Set.of("java.base", "java.instrument", "java.management", "jdk.management");

  private enum State {
    IMPLEMENTED,
    REFUSED,
    MISSING
  }

  private record Entry(State state, String module, String method) {}

  private static List<String> refusals;
  private static List<Entry> entries;

  @BeforeAll
  static void listNatives() throws IOException {
    refusals =
        Files.readAllLines(REFUSALS).stream()
            .filter(line -> !line.isBlank() && !line.startsWith("#"))
            .toList();
    entries = new ArrayList<>();
    NativeRegistry registry = new NativeRegistry();
    try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.INTERPRET))) {
      for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
        for (String className : classesWithNatives(module)) {
          for (VmMethod method : engine.image().require(className).methods()) {
            if (method.isNative())
              entries.add(entryFor(module.descriptor().name(), method, registry));
          }
        }
      }
    }
    entries.sort(Comparator.comparing(Entry::module).thenComparing(Entry::method));
    Files.write(
        Path.of("target/natives.txt"),
        entries.stream()
            .map(each -> each.state() + " " + each.module() + " " + each.method())
            .toList());
  }

  @Test
  void theCoreModulesLackNothing() {
    assertFalse(entries.isEmpty());
    assertEquals(
        List.of(),
        entries.stream()
            .filter(
                each -> each.state() == State.MISSING && COMPLETE_MODULES.contains(each.module()))
            .map(Entry::method)
            .toList());
  }

  @Test
  void everyRefusalCoversSomethingThatIsNotImplemented() {
    List<String> stale = new ArrayList<>(refusals);
    for (Entry entry : entries)
      if (entry.state() == State.REFUSED) stale.removeIf(entry.method()::startsWith);
    // A JDK for another system has other natives.
    if (System.getProperty("os.name").equals("Linux")) assertEquals(List.of(), stale);
  }

  private static Entry entryFor(String module, VmMethod method, NativeRegistry registry) {
    String name = method.holder().name() + "." + method.name() + method.descriptor();
    // The linker, not the registry, gives code to the calls of a signature-polymorphic method.
    boolean implemented =
        registry.find(method) != null
            || NativeRegistry.initializesNativeCode(method)
            || method.isSignaturePolymorphic();
    return new Entry(
        implemented
            ? State.IMPLEMENTED
            : refusals.stream().anyMatch(name::startsWith) ? State.REFUSED : State.MISSING,
        module,
        name);
  }

  private static List<String> classesWithNatives(ModuleReference module) throws IOException {
    List<String> names = new ArrayList<>();
    try (ModuleReader reader = module.open()) {
      for (String resource :
          reader
              .list()
              .filter(name -> name.endsWith(".class") && !name.equals("module-info.class"))
              .toList()) {
        try (InputStream bytes = reader.open(resource).orElseThrow()) {
          ClassFile file = ClassFileParser.parseTrusted(bytes.readAllBytes());
          if (file.methods().stream().anyMatch(method -> Modifier.isNative(method.accessFlags())))
            names.add(file.name());
        }
      }
    }
    return names;
  }
}
