package dev.belljar.vm.compiler.emit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.belljar.testing.Command;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

/** A host without tuning flags must come to compile methods of any size. */
class HugeMethodsTest {
  /** Runs in such a host, and asks HotSpot itself for the flag. */
  public static void main(String[] arguments) throws Exception {
    printFlag();
    System.out.println(HugeMethods.allow());
    printFlag();
  }

  private static void printFlag() {
    System.out.println(
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .getVMOption("DontCompileHugeMethods")
            .getValue());
  }

  @Test
  void theFlagIsTurnedOffAtRunTime() {
    assertEquals(
        new Outcome(0, "true\ntrue\nfalse\n", ""),
        Command.of().with(Jdk.embedder(HugeMethodsTest.class)).run());
  }
}
