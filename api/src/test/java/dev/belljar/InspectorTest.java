package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.netbeans.lib.profiler.heap.Heap;
import org.netbeans.lib.profiler.heap.HeapFactory;
import org.netbeans.lib.profiler.heap.Instance;
import org.netbeans.lib.profiler.heap.PrimitiveArrayInstance;
import org.netbeans.lib.profiler.heap.ThreadObjectGCRoot;

/** The guest keeps 123 orders, and has leaked a loader through a {@code ThreadLocal}. */
class InspectorTest {
  private final Isolate isolate = Shops.start("leak", Limits.builder(), Shops.APP);
  private final Inspector inspector = isolate.inspector();

  @BeforeEach
  void awaitTheLeak() throws InterruptedException {
    while (!inspector.threads().contains("\"main\" sleeping")) Thread.sleep(10);
  }

  @AfterEach
  void close() {
    isolate.close();
  }

  @Test
  void theChainThatHoldsTheLoaderIsShown() {
    assertLinesMatch(
        List.of(
            "the live thread \"main\" -> java.lang.Thread",
            "  .threadLocals -> java.lang.ThreadLocal$ThreadLocalMap",
            "  .table -> java.lang.ThreadLocal$ThreadLocalMap$Entry[]",
            "  \\[\\d+] -> .*Entry",
            "  .value -> Plugin",
            "  its class -> class Plugin",
            "  .classLoader -> loader 'plugin' @\\w+"),
        String.join("", inspector.pathsToLoaders()).lines().toList());
    assertLinesMatch(
        List.of(
            "'bootstrap', classes: \\d+",
            "  'platform'.*",
            "    'app'.*app.jar",
            "      'plugin' @\\w+, classes: 2, path: .*plugin.jar"),
        inspector.loaders().lines().toList());
  }

  @Test
  void onlyReachableInstancesCount() {
    assertTrue(inspector.histogram().contains(new Inspector.Census("Shop$Order", 123, 123 * 16)));
    assertTrue(inspector.pathsToInstances("Shop$Order").getFirst().contains("static ORDERS"));
    assertEquals(List.of(), inspector.pathsToInstances("Cart"));
  }

  @Test
  void netBeansReadsTheDump(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("shop.hprof");
    inspector.dumpHeap(file);
    assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    assertThrows(FileAlreadyExistsException.class, () -> inspector.dumpHeap(file));

    Heap heap = HeapFactory.createHeap(file.toFile());
    List<?> orders = heap.getJavaClassByName("Shop$Order").getInstances();
    assertEquals(123, orders.size());
    assertEquals(
        1000,
        ((PrimitiveArrayInstance) ((Instance) orders.getFirst()).getValueOfField("receipt"))
            .getLength());
    assertEquals(
        123,
        ((Instance) heap.getJavaClassByName("Shop").getValueOfStaticField("ORDERS"))
            .getValueOfField("size"));
    assertEquals("25", heap.getSystemProperties().getProperty("java.specification.version"));

    Instance holder = heap.getJavaClassByName("Plugin").getClassLoader();
    assertEquals("Shop$PluginLoader", holder.getJavaClass().getName());
    holder = (Instance) heap.getJavaClassByName("Plugin").getInstances().get(0);
    while (!holder.isGCRoot()) holder = holder.getNearestGCRootPointer();
    assertEquals("java.lang.Thread", holder.getJavaClass().getName());
    Collection<?> roots = heap.getGCRoots();
    assertTrue(
        roots.stream()
            .anyMatch(
                root ->
                    root instanceof ThreadObjectGCRoot thread
                        && Arrays.toString(thread.getStackTrace())
                            .contains("Shop.main(Shop.java:")));
    assertNull(isolate.result().orElse(null));
  }

  @Test
  void anEndedIsolateCannotBeInspected() {
    isolate.close();
    assertThrows(IsolateEndedException.class, inspector::histogram);
  }
}
