package dev.belljar.grading.trial;

import dev.belljar.files.ScratchFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** The class path that all tests share: the user's libraries, a whole JUnit, and the runner. */
public final class Libraries implements AutoCloseable {
  /** The parts of libraries that matter here, each with a file that gives it away. */
  private enum Part {
    PLATFORM_COMMONS("org/junit/platform/commons/JUnitException.class"),
    PLATFORM_ENGINE("org/junit/platform/engine/TestEngine.class"),
    LAUNCHER("org/junit/platform/launcher/Launcher.class"),
    JUPITER("org/junit/jupiter/api/Test.class"),
    JUPITER_PARAMS("org/junit/jupiter/params/ParameterizedTest.class"),
    JUPITER_ENGINE("org/junit/jupiter/engine/JupiterTestEngine.class"),
    VINTAGE_ENGINE("org/junit/vintage/engine/VintageTestEngine.class"),
    JUNIT_4("org/junit/Test.class"),
    MOCKITO_5("org/mockito/MockMakers.class"),
    MOCK_MAKER(MAKER),
    LISTENER(SERVICES + "launcher.TestExecutionListener");

    private final String file;

    Part(String file) {
      this.file = file;
    }

    /** These must all be of one version. */
    boolean isOfPlatform() {
      return compareTo(VINTAGE_ENGINE) <= 0;
    }
  }

  private static final String EXTENSIONS = "mockito-extensions/org.mockito.plugins.";
  private static final String MAKER = EXTENSIONS + "MockMaker";
  private static final String SERVICES = "META-INF/services/org.junit.platform.";
  private static final String GUEST = "dev.belljar.grading.guest.";

  private final ScratchFolder folder;
  private final List<Path> visible = new ArrayList<>();
  private final List<Path> hidden = new ArrayList<>();
  private final List<Path> replaced = new ArrayList<>();
  private final boolean rehearsesMocks;
  private final boolean hasPlugins;

  /**
   * @param testFiles the paths of the tests' resources, which may configure Mockito
   */
  public Libraries(List<Path> given, Set<String> testFiles) throws IOException {
    Map<Path, Set<Part>> parts = new LinkedHashMap<>();
    Set<Part> all = new HashSet<>();
    for (Path entry : given) parts.put(entry, partsOf(entry));
    parts.values().forEach(all::addAll);
    boolean isWhole =
        all.contains(Part.LAUNCHER)
            && (all.contains(Part.JUPITER_ENGINE) || !all.contains(Part.JUPITER))
            && (all.contains(Part.VINTAGE_ENGINE) || !all.contains(Part.JUNIT_4))
            && (all.contains(Part.JUPITER) || all.contains(Part.JUNIT_4));
    parts.forEach(
        (entry, found) ->
            (isWhole || found.stream().noneMatch(Part::isOfPlatform) ? visible : replaced)
                .add(entry));
    rehearsesMocks =
        all.contains(Part.MOCKITO_5)
            && !all.contains(Part.MOCK_MAKER)
            && testFiles.stream().noneMatch(name -> name.startsWith(EXTENSIONS));
    hasPlugins =
        testFiles.stream().anyMatch(name -> name.startsWith(SERVICES))
            || parts.values().stream()
                .anyMatch(found -> found.contains(Part.LISTENER) && !found.contains(Part.LAUNCHER));
    folder = ScratchFolder.create();
    try {
      if (!isWhole) visible.add(extract("junit.jar"));
      hidden.add(extract("belljar-grading-guest.jar"));
      if (rehearsesMocks) {
        Files.writeString(folder.placeFor("mocks/" + MAKER), GUEST + "ThriftyMockMaker");
        Files.writeString(
            folder.placeFor("mocks/" + EXTENSIONS + "MemberAccessor"),
            GUEST + "ThriftyMemberAccessor");
        hidden.add(folder.path().resolve("mocks"));
      }
    } catch (IOException e) {
      folder.close();
      throw e;
    }
  }

  private static Set<Part> partsOf(Path entry) throws IOException {
    Set<Part> parts = new HashSet<>(Set.of(Part.values()));
    if (!Files.isRegularFile(entry)) {
      parts.removeIf(part -> !Files.exists(entry.resolve(part.file)));
      return parts;
    }
    try (ZipFile jar = new ZipFile(entry.toFile())) {
      parts.removeIf(part -> jar.getEntry(part.file) == null);
      return parts;
    } catch (ZipException e) {
      throw new IOException(entry + " is not a jar: " + e.getMessage(), e);
    }
  }

  private Path extract(String name) throws IOException {
    Path file = folder.placeFor(name);
    try (InputStream bytes = Libraries.class.getResourceAsStream(name)) {
      Files.copy(Objects.requireNonNull(bytes, name), file);
    }
    return file;
  }

  public List<Path> forCompiling() {
    return List.copyOf(visible);
  }

  List<Path> forRunning() {
    List<Path> all = new ArrayList<>(visible);
    all.addAll(hidden);
    return all;
  }

  /**
   * The given jars of a JUnit that lacked its launcher or an engine, which the bundled replaces.
   */
  public List<Path> replaced() {
    return List.copyOf(replaced);
  }

  boolean hasPlugins() {
    return hasPlugins;
  }

  boolean rehearsesMocks() {
    return rehearsesMocks;
  }

  @Override
  public void close() {
    folder.close();
  }
}
