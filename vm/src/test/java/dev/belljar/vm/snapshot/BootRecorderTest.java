package dev.belljar.vm.snapshot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.vm.guest.DormantClasses;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class BootRecorderTest {
  /** A property that fails this test needs its reader among the {@link DormantClasses}. */
  @Test
  void mainCanSetWhateverTheWarmUpHasRead() {
    BootRecorder recorder = new BootRecorder();
    recorder.record(false);
    Set<String> others = new TreeSet<>(recorder.askedLate);
    others.removeIf(DormantClasses::readAgain);
    assertEquals(
        Set.of(
            // The warm-up drops what it has read from these.
            "jdk.disableSerialConstructorChecks",
            "jdk.image.map.all",
            "jdk.image.use.jvm.map",
            "jdk.reflect.useNativeAccessorOnly",
            "sun.arch.data.model",
            // HotSpot reads this before main too.
            "sun.java.launcher.diag",
            // This matters only to native code that changes the working directory.
            "sun.nio.fs.chdirAllowed"),
        others);
  }
}
