package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Repository;
import dev.belljar.vm.compiler.emit.HostClass;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The flag files name classes and methods in their compile commands. HotSpot ignores a pattern that
 * matches nothing, so a rename would cost speed without a word.
 */
class HostFlagsTest {
  private static final Pattern COMMAND =
      Pattern.compile("-XX:CompileCommand=\\w+,([^:]+)::([^,]+).*");

  /** The binary names of the JDK's classes and of those on the class path, tests left out. */
  private static final List<String> CLASSES = new ArrayList<>();

  @BeforeAll
  static void listClasses() throws IOException {
    addClassesIn(Path.of(URI.create("jrt:/java.base")));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (entry.matches(".*(test-classes|-tests\\.jar)")) continue;
      if (!entry.endsWith(".jar")) addClassesIn(Path.of(entry));
      else {
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(entry))) {
          addClassesIn(jar.getPath("/"));
        }
      }
    }
  }

  private static void addClassesIn(Path root) throws IOException {
    if (!Files.isDirectory(root)) return;
    try (Stream<Path> files = Files.walk(root)) {
      files
          .map(file -> root.relativize(file).toString())
          .filter(name -> name.endsWith(".class") && !name.endsWith("-info.class"))
          .forEach(name -> CLASSES.add(name.replace(".class", "").replace('/', '.')));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cli/host.flags", "cli/run.flags"})
  void eachPatternMatchesAMethod(String file) throws IOException {
    List<String> commands =
        Files.readAllLines(Repository.resolve(file)).stream()
            .filter(line -> line.startsWith("-XX:CompileCommand=") && !line.endsWith("=quiet"))
            .toList();
    assertFalse(commands.isEmpty());
    assertEquals(List.of(), commands.stream().filter(line -> !matchesAMethod(line)).toList());
  }

  @Test
  void aRenamedClassOrMethodMatchesNothing() {
    assertTrue(matchesAMethod("-XX:CompileCommand=inline,java.lang.Strin*::length"));
    assertFalse(matchesAMethod("-XX:CompileCommand=inline,java.lang.Strin::length"));
    assertFalse(matchesAMethod("-XX:CompileCommand=inline,java.lang.String::size"));
  }

  private static boolean matchesAMethod(String line) {
    Matcher command = COMMAND.matcher(line);
    if (!command.matches()) return false;
    // The compiler's own classes are made as the program runs.
    if (command.group(1).equals(HostClass.NAME_PREFIX.replace('/', '.') + "*")) return true;
    return CLASSES.stream()
        .filter(name -> matches(command.group(1), name))
        .anyMatch(name -> command.group(2).equals("*") || declares(name, command.group(2)));
  }

  private static boolean declares(String className, String methodPattern) {
    try {
      return Stream.of(
              Class.forName(className, false, HostFlagsTest.class.getClassLoader())
                  .getDeclaredMethods())
          .anyMatch(method -> matches(methodPattern, method.getName()));
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  private static boolean matches(String pattern, String name) {
    return pattern.endsWith("*")
        ? name.startsWith(pattern.substring(0, pattern.length() - 1))
        : name.equals(pattern);
  }
}
