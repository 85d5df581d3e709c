package dev.belljar.vm.explain;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.logging.Log;
import dev.belljar.vm.options.LogTopic;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.IsolateListener;
import java.util.BitSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Writes the lines of {@code -Xlog:class+load}, {@code class+init} and {@code class+unload}. Where
 * HotSpot gives the address of its record of a class, they give the id.
 */
public final class ClassLog implements IsolateListener {
  private static final class Serial {
    final AtomicInteger next = new AtomicInteger();
  }

  @Override
  public void loaded(GuestThread thread, VmClass type, @Nullable String source) {
    Log log = thread.isolate().log();
    if (!log.isEnabled(LogTopic.CLASS_LOAD)) return;
    int loader = thread.isolate().loaders().objectOf(type.loaderId());
    String origin = loader == 0 ? "__JVM_DefineClass__" : "instance of " + thread.classOf(loader);
    log.write(LogTopic.CLASS_LOAD, type + " source: " + Objects.requireNonNullElse(source, origin));
  }

  @Override
  public void initializing(GuestThread thread, VmClass type, boolean hasInitializer) {
    Log log = thread.isolate().log();
    if (!log.isEnabled(LogTopic.CLASS_INIT)) return;
    log.write(
        LogTopic.CLASS_INIT,
        String.format(
            "%d Initializing '%s'%s (0x%016x) by thread \"%s\"",
            thread.isolate().attachment(Serial.class, Serial::new).next.getAndIncrement(),
            type.name(),
            hasInitializer ? "" : "(no method)",
            type.id(),
            ThreadSketch.nameOf(thread)));
  }

  @Override
  public void unloaded(Isolate isolate, Set<VmClass> types, BitSet loaderIds) {
    if (!isolate.log().isEnabled(LogTopic.CLASS_UNLOAD)) return;
    for (VmClass type : types)
      if (type.hasFile())
        isolate
            .log()
            .write(
                LogTopic.CLASS_UNLOAD,
                String.format("unloading class %s 0x%016x", type, type.id()));
  }
}
