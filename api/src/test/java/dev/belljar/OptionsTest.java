package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.internal.engine.Setup;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.options.AssertionSwitch;
import dev.belljar.vm.options.AssertionSwitch.Scope;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.LogTopic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What the options of {@code java} become in the VM. {@link EmbeddingTest} runs guests with them.
 */
class OptionsTest {
  private final List<String> notices = new ArrayList<>();

  private IsolateOptions parse(String line, Program program) {
    Setup setup =
        Settings.builder()
            .limits(Limits.none())
            .inheritStreams()
            .log(notices::add)
            .options(line.split(" "))
            .build()
            .setupForCalls();
    setup.words().complete(program.inVm());
    setup.words().announce(setup.streams(), _ -> {});
    return setup.options().build();
  }

  private IsolateOptions parse(String line) {
    return parse(line, Program.none());
  }

  @Test
  void withoutLimitsTheHeapIsLeftToTheCollector() {
    assertEquals(HeapOptions.defaults(), parse("-server").heap());
  }

  @Test
  void moduleOptionsBecomeNumberedProperties() {
    IsolateOptions isolate =
        parse(
            "--module-path=mods --add-opens=a/b=c --add-opens=d/e=f --add-modules=x",
            Program.module("app/app.Main", "1"));
    assertEquals(
        Map.of(
            "jdk.module.path",
            "mods",
            "jdk.module.addopens.0",
            "a/b=c",
            "jdk.module.addopens.1",
            "d/e=f",
            "jdk.module.addmods.0",
            "x",
            "jdk.module.main",
            "app",
            "java.class.path",
            "",
            "sun.java.command",
            "app/app.Main 1",
            "sun.java.launcher",
            "SUN_STANDARD"),
        isolate.properties());
  }

  @Test
  void assertionSwitchesKeepTheirOrder() {
    IsolateOptions isolate = parse("-ea -da:a.b... -enableassertions:a.b.C -ea:... -esa");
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
  void sizesHaveUnits() {
    IsolateOptions isolate =
        parse(
            "-Xmx2G -Xms64m -Xmn0x10m -Xss512K -XX:NewRatio=3 -XX:SurvivorRatio=6 -XX:MaxTenuringThreshold=0"
                + " -XX:PretenureSizeThreshold=4096 -XX:MaxDirectMemorySize=1k -XX:CollectEvery=7 -XX:+VerifyAfterGC -XX:MaxMetaspaceSize=8m");
    assertEquals(
        HeapOptions.builder()
            .maxHeap(2L << 30)
            .initialHeap(64 << 20)
            .youngSize(16 << 20)
            .newRatio(3)
            .survivorRatio(6)
            .maxTenuringThreshold(0)
            .pretenureSizeThreshold(4096)
            .maxDirectMemory(1024)
            .collectEvery(7)
            .verifyAfterCollection(true)
            .build(),
        isolate.heap());
    assertEquals(512 << 10, isolate.stackSize());
    assertEquals(8 << 20, isolate.maxMetaspace());
  }

  @Test
  void anOptionThatNamesALimitChangesTheLimits() {
    Limits limits =
        Settings.builder().options("-Xmx4m", "-Xss2m").limits(Limits.defaults()).build().limits();
    assertEquals(
        List.of(4L << 20, 2L << 20, 64L << 20),
        List.of(limits.heap(), limits.stack(), limits.directMemory()));
  }

  @Test
  void logSelectorsAddUpFromLeftToRight() {
    assertEquals(
        Set.of(LogTopic.GC, LogTopic.GC_START, LogTopic.GC_MARKING, LogTopic.CLASS_UNLOAD),
        parse("-Xlog:gc*,gc+heap=off,gc+init=off,gc+task=off -Xlog:class+unload=debug")
            .logs()
            .getFirst()
            .topics());
    assertEquals(Set.of(LogTopic.GC_AGE), parse("-Xlog:gc+age=debug").logs().getFirst().topics());
    assertEquals(List.of(), parse("-verbose:gc -Xlog:disable").logs());
  }

  @Test
  void optionsForHotSpotsMachineryAreAccepted() {
    String options =
        "-server -Xshare:off -XX:+UseG1GC -XX:TieredStopAtLevel=1 -XX:-CrashOnOutOfMemoryError -XX:+Odd -XX:+IgnoreUnrecognizedVMOptions";
    assertEquals(List.of(options.split(" ")), parse(options).vmArguments());
    assertEquals(List.of(), notices);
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
    parse(options);
    assertEquals(1, notices.size(), notices.toString());
    assertTrue(notices.getFirst().contains(explanation), notices.getFirst());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -agentlib:jdwp                   | transport=dt_socket,server=y
          -Xrunjdwp:transport=dt_shmem     | the only transport is dt_socket
          -Xrunjdwp:transport=dt_socket    | needs the address of a debugger
          -agentlib:jdwp=launch=/bin/true  | has no 'launch'
          -javaagent:a.jar=x               | cannot read the agent file a.jar
          -XX:StartFlightRecording         | use --report
          -XX:+CrashOnOutOfMemoryError     | use -XX:+ExitOnOutOfMemoryError
          -XX:MaxRAM=1g                    | use -Xmx
          -XX:TieredStopAtLevel=5          | from 0 to 4
          -XX:CICompilerCount=two          | expected a number
          -XX:MaxHeapFreeRatio=101         | from 0 to 100
          -XX:InitialRAMPercentage=x       | from 0 to 100
          -XX:UseTLAB=true                 | expected -XX:+UseTLAB
          -XX:ActiveProcessorCount=x       | a whole number
          -Xlog:gc:a::files=1              | expected one of filecount
          -Xloggc:                         | expected -Xloggc:FILE
          -XX:UseG1GC                      | expected -XX:+Name
          -D=x                             | expected -Dname=value
          -Xmx                             | expected a size
          -Xmx1.5g                         | expected a size
          -Xmx-1                           | expected a size
          -Xmx99999999999t                 | expected a size
          -Xmx1k                           | between 2m and 30g
          -Xmx31g                          | between 2m and 30g
          -Xms2g -Xmx1g                    | larger than the maximum
          -Xss1k                           | between 136k and 1g
          -XX:NewRatio=0                   | a whole number from 1
          -XX:MaxTenuringThreshold=17      | from 0 to 16
          -XX:MaxRAMPercentage=101         | expected a percentage
          --illegal-native-access=x        | expected one of
          -Xlog:nonsense                  | the tags that can be logged
          -Xlog:gc=loud                   | is not a level
          -Xlog:gc::colour                | there is no decorator
          --add-opens                     | expected --add-opens=VALUE
          """)
  void badOptionsAreExplained(String line, String explanation) {
    Settings.Builder settings = Settings.builder().options(line.split(" "));
    String message = assertThrows(IllegalArgumentException.class, settings::build).getMessage();
    assertTrue(message.contains(explanation), message);
  }
}
