package dev.belljar.grading.room;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineTest {
  @TempDir Path root;

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }

  @Test
  void othersOnTheMachineAndInTheContainerLeaveLessRoom() throws IOException {
    write("proc/self/status", "Name:\tjava\nRssAnon:\t    1024 kB\nRssShmem:\t       0 kB\n");
    write("proc/meminfo", "MemFree:  1 kB\nMemAvailable:  3000 kB\nSwapFree:  1000 kB\n");
    assertEquals(4000 << 10, new Machine(root).room());
    write("sys/fs/cgroup/memory.max", "max\n");
    assertEquals(4000 << 10, new Machine(root).room());
    write("sys/fs/cgroup/memory.max", "900000\n");
    write("sys/fs/cgroup/memory.stat", "anon 500000\nfile 400000\nshmem 100000\nanon_thp 7\n");
    assertEquals(300_000, new Machine(root).room());
  }
}
