package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the pages on the library. A block of Java that starts with a file's name is a class of the
 * guest's. The others are the host's statements, and the blocks of text are what those print.
 */
class TutorialTest {
  private static final Pattern BLOCK =
      Pattern.compile(
          "^```(java|text)\n(?:(?=// (\\w+\\.java)\n))?(.*?)^```",
          Pattern.MULTILINE | Pattern.DOTALL);
  private static final String IMPORTS = "import module java.base; import dev.belljar.*; ";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"docs/library.md", "docs/deployment.md", "docs/hot-swap.md", "docs/fuel.md"})
  void theExamplesPrintWhatThePageShows(String page) throws IOException {
    List<Object> guest = new ArrayList<>(List.of("-cp", System.getProperty("java.class.path")));
    StringBuilder host = new StringBuilder();
    StringBuilder expected = new StringBuilder();
    for (MatchResult block :
        BLOCK.matcher(Files.readString(Repository.resolve(page))).results().toList()) {
      if (block.group(2) != null)
        guest.add(Files.writeString(folder.resolve(block.group(2)), IMPORTS + block.group(3)));
      else (block.group(1).equals("java") ? host : expected).append(block.group(3));
    }
    Jdk.compile(folder.resolve("app"), guest);
    Jdk.tool("jar", "-cfe", folder.resolve("app.jar"), "Greeter", "-C", folder.resolve("app"), ".");
    Files.deleteIfExists(folder.resolve("CornerShop.java"));
    Path main =
        Files.writeString(folder.resolve("Tutorial.java"), IMPORTS + "void main() {" + host + "}");

    Outcome outcome =
        Jdk.java(
                "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                withoutJSpecify(),
                main)
            .in(folder)
            .run();
    assertEquals(new Outcome(0, expected.toString(), ""), outcome);
  }

  /** Its annotations are needed only to compile Belljar. */
  private static String withoutJSpecify() {
    return System.getProperty("java.class.path").replaceAll("[^:]*jspecify[^:]*", "absent");
  }

  @Test
  void aMissingExportIsQuoted() throws IOException {
    Path main =
        Files.writeString(
            folder.resolve("Bare.java"), "void main() { dev.belljar.Engine.create(); }");
    String error = Jdk.java("-cp", System.getProperty("java.class.path"), main).run().stderr();
    assertTrue(error.contains("--add-exports java.base/jdk.internal.misc=ALL-UNNAMED"), error);
  }
}
