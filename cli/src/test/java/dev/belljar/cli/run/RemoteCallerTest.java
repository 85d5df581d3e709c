package dev.belljar.cli.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One process runs several command lines, each in a folder that is not its own. */
class RemoteCallerTest {
  @TempDir Path folder;

  private Outcome run(String line) {
    RemoteCaller caller = new RemoteCaller(folder, Map.of("CLASSPATH", "classes"), "typed");
    int status = new RunCommand(caller).execute(List.of(line.split(" ")));
    return new Outcome(
        status,
        caller.stdout.toString(StandardCharsets.UTF_8),
        caller.stderr.toString(StandardCharsets.UTF_8));
  }

  @Test
  void aCommandLineTakesAllFromItsCaller() throws IOException {
    String source =
        """
        void main(String[] args) throws Exception {
          if (args.length > 0) Thread.sleep(Long.MAX_VALUE);
          System.gc();
          IO.print(IO.readln() + Files.readString(Path.of("data")) + System.getenv());
          Class.forName("Absent");
        }
        """;
    Jdk.compile(
        folder.resolve("classes"), List.of(Files.writeString(folder.resolve("Main.java"), source)));
    Files.writeString(folder.resolve("data"), " read ");
    Files.writeString(
        folder.resolve("options"),
        "--allow-env --allow-read=data -Xlog:gc:gc.log --report=run.html");

    Outcome threw = run("@options Main");
    assertEquals(
        List.of(1, "typed read {CLASSPATH=classes}"),
        List.of(threw.status(), threw.stdout()),
        threw.stderr());
    assertTrue(threw.stderr().contains("belljar: "), threw.stderr());
    assertTrue(Files.readString(folder.resolve("gc.log")).contains("Pause Full"));
    assertTrue(Files.readString(folder.resolve("run.html")).contains("ClassNotFoundException"));

    Outcome killed = run("--max-time=200ms Main sleep");
    assertEquals(124, killed.status());
    assertTrue(
        killed.stderr().startsWith("belljar: killed: ran for longer than --max-time\n"),
        killed.stderr());
  }
}
