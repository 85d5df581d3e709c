package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways to get Belljar other than a checkout's launcher. */
class PackagesTest {
  private static final String SHOW =
      "void main() { IO.print(System.getProperty(\"a\") + System.getProperty(\"b\") + System.getenv(\"C\")); }";

  @TempDir Path folder;

  private Outcome show(Command java) throws IOException {
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Show.java"), SHOW)));
    return java.with(List.of("-cp", folder, "Show"))
        .variable("JDK_JAVA_OPTIONS", "-Da='x y'\\# -Db=2")
        .variable("JAVA_TOOL_OPTIONS", "-Db=1")
        .variable("C", "3")
        .variable("XDG_CACHE_HOME", folder.resolve("cache").toString())
        .run();
  }

  @Test
  void binJavaTakesOptionsFromVariablesAsJavaDoes() throws IOException {
    assertEquals(show(Jdk.java()), show(Command.of(Belljar.LAUNCHER.resolveSibling("bin/java"))));
  }

  @Test
  void completionOffersCommandsAndOptions() {
    String script =
        "source <(\"$0\" completion); COMP_WORDS=(\"$0\" run --max-c); COMP_CWORD=2; _belljar; echo ${COMPREPLY[@]}";
    assertEquals(
        new Outcome(0, "--max-cpu=\n", ""),
        Command.of("bash", "-c", script, Belljar.LAUNCHER).run());
  }

  @Test
  @Tag("long")
  void theArchiveRunsUnderAPathWithASpace() throws IOException {
    Path home = Files.createDirectory(folder.resolve("my tools"));
    String archive = Command.of(Repository.resolve("scripts/package")).run().stdout().strip();
    assertEquals(
        0, Command.of("tar", "-xzf", archive, "--strip-components=1").in(home).run().status());
    assertEquals(show(Jdk.java()).stdout(), show(Command.of(home.resolve("bin/java"))).stdout());
    assertTrue(
        show(Command.of(home.resolve("bin/belljar"), "run", "-Da=1")).stdout().startsWith("1"));
  }

  @Test
  @Tag("long")
  void theLibraryWorksOnTheModulePath() throws IOException {
    Outcome build =
        Command.of(
                Repository.resolve("scripts/maven"),
                "--quiet",
                "-DskipTests",
                "-P!lint",
                "-Dbuild.folder=target/library",
                "--projects=api",
                "--also-make",
                "package")
            .run();
    assertEquals(0, build.status(), build.stdout());
    String version = Belljar.run("--version").run().stdout().split(" ")[1];
    Path jar = Repository.resolve("api/target/library/belljar-" + version + ".jar");
    Path descriptor =
        Files.writeString(
            folder.resolve("module-info.java"),
            "module app { requires dev.belljar; exports app; }");
    Path main =
        Files.writeString(
            folder.resolve("App.java"),
            """
        package app;
        import dev.belljar.*;
        public class App {
          public interface Maths { int max(int a, int b); }
          public static void main(String[] args) {
            try (Engine engine = Engine.create()) {
              Maths maths = engine.open(Settings.defaults()).statics(Maths.class, "java.lang.Math");
              IO.print(java.util.stream.IntStream.range(0, 1_000_000).reduce(0, maths::max));
            }
          }
        }
        """);
    Path classes = folder.resolve("classes");
    Path annotations = Jdk.locationOf(org.jspecify.annotations.Nullable.class);
    Jdk.compile(classes, List.of("-p", jar + ":" + annotations, descriptor, main));
    List<String> app =
        List.of(
            "-Dbelljar.cache=", "-p", jar + ":" + annotations + ":" + classes, "-m", "app/app.App");
    String export = "java.base/jdk.internal.misc=dev.belljar";
    assertTrue(Jdk.java().with(app).run().stderr().contains("--add-exports " + export));
    assertEquals(
        new Outcome(0, "999999", ""),
        Jdk.java("--add-exports", export, "--enable-native-access=dev.belljar").with(app).run());
  }
}
