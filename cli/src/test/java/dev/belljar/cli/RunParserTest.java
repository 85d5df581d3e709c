package dev.belljar.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.options.AssertionSwitch;
import dev.belljar.vm.options.AssertionSwitch.Scope;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunParserTest {
  @TempDir Path folder;

  private static Request.Run parse(String line) {
    return (Request.Run) RunParser.parse(List.of(line.split(" ")), null);
  }

  private static String classPathOf(Request request) {
    return ((Request.Run) request).isolate().properties().get("java.class.path");
  }

  @Test
  void defaultsAreThoseOfJava() {
    Request.Run run = parse("Main");
    assertEquals(HeapOptions.defaults(), run.isolate().heap());
    assertEquals(ExecutionMode.MIXED, run.engine().mode());
    assertEquals(".", classPathOf(run));
    assertEquals(List.of(), run.grants());
  }

  @Test
  void guestArgumentsAreNeverInterpreted() {
    Program program = parse("-Xint Main --help @file @@x -Xmx1 --").program();
    assertEquals(Program.ofClass("Main", "--help", "@file", "@@x", "-Xmx1", "--"), program);
  }

  @Test
  void anArgumentFileMayHoldTheMainClass() throws IOException {
    Path file = Files.writeString(folder.resolve("options"), "-Da='b c'\nMain first");
    Request.Run run = parse("@" + file + " @second");
    assertEquals("b c", run.isolate().properties().get("a"));
    assertEquals(Program.ofClass("Main", "first", "@second"), run.program());
    assertEquals("@x", parse("--disable-@files @x").program().what());
    assertEquals("@x", parse("@@x").program().what());
  }

  @Test
  void theLastClassPathWinsAndAJarBeatsAll() throws IOException {
    assertEquals("variable", classPathOf(RunParser.parse(List.of("Main"), "variable")));
    assertEquals(
        "b", classPathOf(RunParser.parse(List.of("-cp", "a", "--class-path=b", "Main"), "c")));
    assertEquals("d", classPathOf(parse("-classpath a -Djava.class.path=d Main")));
    Path jar = Files.createFile(folder.resolve("app.jar"));
    assertEquals(jar.toString(), classPathOf(parse("-jar -cp a " + jar)));
  }

  @Test
  void wildcardsStandForJarsOnly() throws IOException {
    for (String name : List.of("b.jar", "a.JAR", "c.zip")) {
      Files.createFile(folder.resolve(name));
    }
    String expected = "x::%s/a.JAR:%s/b.jar:missing/*".formatted(folder, folder);
    assertEquals(expected, classPathOf(parse("-cp x::" + folder + "/*:missing/* Main")));
  }

  @Test
  void moduleOptionsBecomeNumberedProperties() {
    Request.Run run =
        parse("-p mods --add-opens a/b=c --add-opens=d/e=f --add-modules x -m app/app.Main 1");
    assertEquals(
        Map.of(
            "jdk.module.path", "mods",
            "jdk.module.addopens.0", "a/b=c",
            "jdk.module.addopens.1", "d/e=f",
            "jdk.module.addmods.0", "x",
            "jdk.module.main", "app",
            "java.class.path", "",
            "sun.java.command", "app/app.Main 1",
            "sun.java.launcher", "SUN_STANDARD"),
        run.isolate().properties());
    assertEquals("--module-path=mods", run.isolate().vmArguments().getFirst());
    assertEquals(new Program(Program.Mode.MODULE, "app/app.Main", List.of("1")), run.program());
  }

  @Test
  void aSourceFileGoesToTheSourceLauncher() throws IOException {
    Path source = Files.createFile(folder.resolve("Main.java"));
    assertEquals(Program.ofSource(source.toString(), List.of("x")), parse(source + " x").program());
    Path script = Files.createFile(folder.resolve("script"));
    assertEquals(
        "21",
        parse("--source 21 " + script).isolate().properties().get("jdk.internal.javac.source"));
  }

  @Test
  void assertionSwitchesKeepTheirOrder() {
    IsolateOptions isolate =
        parse("-ea -da:a.b... -enableassertions:a.b.C -ea:... -esa Main").isolate();
    assertEquals(
        List.of(
            new AssertionSwitch(Scope.ALL, "", true),
            new AssertionSwitch(Scope.PACKAGE, "a.b", false),
            new AssertionSwitch(Scope.CLASS, "a.b.C", true),
            new AssertionSwitch(Scope.PACKAGE, "", true)),
        isolate.assertions());
    assertTrue(isolate.systemAssertions());
  }

  @Test
  void sizesAndTimesHaveUnits() {
    IsolateOptions isolate =
        parse(
                "-Xmx2G -Xms64m -Xmn0x10m -Xss512K -XX:NewRatio=3 -XX:SurvivorRatio=6 -XX:MaxTenuringThreshold=0"
                    + " -XX:PretenureSizeThreshold=4096 -XX:MaxDirectMemorySize=1k -XX:CollectEvery=7"
                    + " -XX:+VerifyAfterGC -XX:MaxMetaspaceSize=8m --max-time 1.5s Main")
            .isolate();
    assertEquals(
        new HeapOptions(2L << 30, 64 << 20, 16 << 20, 3, 6, 0, 4096, 1024, 1000, 7, true),
        isolate.heap());
    assertEquals(512 << 10, isolate.stackSize());
    assertEquals(8 << 20, isolate.maxMetaspace());
    assertEquals(Duration.ofMillis(1500), isolate.maxTime());
  }

  @Test
  void optionsForHotSpotsMachineryAreAccepted() {
    String options =
        "-server -Xshare:off -XX:+UseG1GC -XX:TieredStopAtLevel=1 -XX:-CrashOnOutOfMemoryError -XX:+Odd -XX:+IgnoreUnrecognizedVMOptions";
    Request.Run run = parse(options + " Main");
    assertEquals(List.of(options.split(" ")), run.isolate().vmArguments());
    assertEquals(List.of(), run.notices());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -Xverify:none                                           | verifies every class
          -noverify                                               | verifies every class
          -XX:-BytecodeVerificationRemote                         | verifies every class
          -Xnoclassgc                                             | unloads
          -Xrs                                                    | shutdown hooks
          -XX:-UseContainerSupport                                | use -Xmx
          --illegal-access=permit                                 | use --add-opens
          -XX:ArchiveClassesAtExit=a.jsa                          | no such file
          -Xlog:gc:stderr::filecount=5,filesize=1m                | one log file
          -Dcom.sun.management.jmxremote.port=9010                | no JMX agent
          -XX:+IgnoreUnrecognizedVMOptions -XX:OnOutOfMemoryError=x | ExitOnOutOfMemoryError
          """)
  void anOptionThatIsNotObeyedGetsOneLine(String options, String explanation) {
    List<String> notices = parse(options + " Main").notices();
    assertEquals(1, notices.size(), notices.toString());
    assertTrue(notices.getFirst().contains(explanation), notices.getFirst());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -ea                              | nothing to run
          -jar                             | -jar needs the path
          -jar missing.jar                 | cannot read the jar file missing.jar
          --source 25 missing              | cannot read the source file missing
          -jar -m app                      | only one of
          @missing                         | cannot read the argument file missing
          -cp                              | needs a value
          -cp -ea Main                     | needs a value
          --module=                        | needs a value
          --frobnicate Main                | unknown or unsupported option
          --allow-all=no Main              | unknown or unsupported option
          -agentlib:jdwp Main              | use 'belljar jcmd'
          -javaagent:a.jar=x Main          | cannot read the agent file a.jar
          -XX:StartFlightRecording Main    | use --report
          -XX:+CrashOnOutOfMemoryError A   | use -XX:+ExitOnOutOfMemoryError
          -XX:MaxRAM=1g Main               | use -Xmx
          -XX:TieredStopAtLevel=5 Main     | from 0 to 4
          -XX:ParallelGCThreads=two Main   | expected a number
          -XX:MaxHeapFreeRatio=101 Main    | from 0 to 100
          -XX:InitialRAMPercentage=x Main  | from 0 to 100
          -XX:UseTLAB=true Main            | expected -XX:+UseTLAB
          -XX:ActiveProcessorCount=x Main  | a whole number
          -Xlog:gc:a::files=1 Main         | expected one of filecount
          -Xloggc: Main                    | expected -Xloggc:FILE
          -XX:+Frobnicate -version         | unknown or unsupported option
          - Main                           | unknown or unsupported option
          -XX:UseG1GC Main                 | expected -XX:+Name
          -D=x Main                        | expected -Dname=value
          -Xmx Main                        | expected a size
          -Xmx1.5g Main                    | expected a size
          -Xmx-1 Main                      | expected a size
          -Xmx99999999999t Main            | expected a size
          -Xmx1k Main                      | between 2m and 30g
          -Xmx31g Main                     | between 2m and 30g
          -Xms2g -Xmx1g Main               | larger than the maximum
          -Xss1k Main                      | between 136k and 1g
          -XX:NewRatio=0 Main              | a whole number from 1
          -XX:MaxTenuringThreshold=17 Main | from 0 to 16
          -XX:MaxRAMPercentage=101 Main    | expected a percentage
          --max-time=30 Main               | expected a positive time
          --max-time=0s Main               | expected a positive time
          --add-opens java.base Main       | expected MODULE/PACKAGE=TARGET
          --add-reads a= Main              | expected MODULE=TARGET
          --patch-module java.sql=x Main   | cannot be patched
          --illegal-native-access=x Main   | expected one of
          """)
  void badOptionsAreExplained(String line, String explanation) {
    String message = assertThrows(UsageException.class, () -> parse(line)).getMessage();
    assertTrue(message.contains(explanation), message);
  }
}
