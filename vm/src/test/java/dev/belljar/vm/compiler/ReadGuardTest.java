package dev.belljar.vm.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;

import dev.belljar.testing.Booted;
import dev.belljar.testing.Guest;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Outcome;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.gc.HeapOptions;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.launch.Engines;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.memory.Block;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Engine;
import dev.belljar.vm.snapshot.Preloading;
import dev.belljar.vm.snapshot.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiled code keeps forged references and lengths in bounds, with a read guard and without. */
class ReadGuardTest {
  private static final String FORGER =
      """
      public class Forger {
        Forger next;
        long[] cells = new long[300];
        long value;

        static long touch(Forger holder, int index) {
          long[] cells = holder.cells;
          return holder.next.value++ + cells[index]++;
        }

        public static void main(String[] args) throws Exception {
          var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
          field.setAccessible(true);
          sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
          Forger holder = new Forger();
          holder.next = holder;
          for (int i = 0; i < 1000; i++) touch(holder, i % 300);
          long next = unsafe.objectFieldOffset(Forger.class.getDeclaredField("next"));
          unsafe.putInt(holder.cells, 8L, -1);
          unsafe.putInt(holder, next, 0xfff00000 | 0x7ffff);
          touch(holder, Integer.MAX_VALUE - (1 << 20));
          touch(holder, -(1 << 20));
          holder.next = null;
          unsafe.putInt(holder.cells, 8L, 300);
          System.out.println("done");
        }
      }
      """;

  @Test
  void sharedCodeStopsRelyingOnGuardsWhenAnIsolateHasNone(@TempDir Path folder) throws Exception {
    Jdk.compile(folder, List.of(Files.writeString(folder.resolve("Forger.java"), FORGER)));
    IsolateOptions options =
        IsolateOptions.builder()
            .property("java.class.path", folder.toString())
            .heap(HeapOptions.builder().maxHeap(64 << 20).build())
            .build();
    List<Block> hoard = new ArrayList<>();
    AtomicReference<VmMethod> touch = new AtomicReference<>();
    try (Engine engine =
            Engines.create(
                EngineOptions.of(ExecutionMode.COMPILE_EARLY),
                (method, code) -> {
                  if (method.is("touch", "(LForger;I)J")) touch.set(method);
                  return code;
                });
        Snapshot booted = Snapshot.load(engine, Booted.IMAGE);
        Snapshot preloaded =
            booted.derive(options, HostAccess.builder().build(), Preloading::classPath)) {
      forge(preloaded, options, true);
      Code unmasked = touch.get().code;
      assertNotSame(touch.get().baseline, unmasked);

      do hoard.add(Block.zeroed(1 << 20));
      while (hoard.getLast().memory().hasReadGuard());
      forge(preloaded, options, false);
      assertNotSame(touch.get().baseline, touch.get().code);
      assertNotSame(unmasked, touch.get().code);
    } finally {
      hoard.forEach(Block::close);
    }
  }

  private static void forge(Snapshot snapshot, IsolateOptions options, boolean hasGuard)
      throws InterruptedException {
    try (Guest guest =
        Guest.start(snapshot, options, HostAccess.builder(), Program.ofClass("Forger"))) {
      assertEquals(hasGuard, guest.isolate().memory().hasReadGuard());
      Outcome outcome = guest.awaitOutcome();
      assertEquals("done\n", outcome.stdout(), outcome.stderr());
    }
  }
}
