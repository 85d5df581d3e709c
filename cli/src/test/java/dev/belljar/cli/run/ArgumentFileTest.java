package dev.belljar.cli.run;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.cli.options.UsageException;
import dev.belljar.testing.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentFileTest {
  @TempDir static Path folder;

  @BeforeAll
  static void compileEcho() throws IOException {
    String echo = "void main(String[] args) { IO.print(String.join(\"|\", args)); }";
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Echo.java"), echo)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a b\tc\fd\r\ne\rf\n",
        "a # comment 'x\nb\n#\n\nc",
        "'a b' \"c d\" e'f g'h \"it's\" '\"' '#'",
        "back\\slash \"tab\\t new\\n \\\\ \\q \\\" \"",
        "\"joined \\\r\n     line\" \"kept\\\n  \\ space\"",
        "\"open to the end of the line\nnext",
        "a \"\" b '' c",
        "@nested @@twice",
        "\"open to the end of the file"
      })
  void splitsAsJavaDoes(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("words"), "Echo " + text);
    String expected = Jdk.java("-cp", folder, "@" + file).run().stdout();
    assertEquals(expected, String.join("|", ArgumentFile.split(text)));
  }

  @Test
  void skipsAByteOrderMark() {
    assertEquals(List.of("-ea", "Main"), ArgumentFile.split("\uFEFF-ea\r\nMain\r\n"));
  }

  @Test
  void refusesOtherEncodings() throws IOException {
    String file = Files.writeString(folder.resolve("wide"), "-ea", UTF_16).toString();
    UsageException refusal = assertThrows(UsageException.class, () -> ArgumentFile.read(file));
    assertTrue(refusal.getMessage().endsWith("is not UTF-8 text"));
  }
}
