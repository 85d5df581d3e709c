// needs: io.micrometer:micrometer-core:1.15.1
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.ClassLoaderMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.TreeMap;

/** Reads the JVM's management beans, and prints which gauges have a value. */
public class Micrometer {
  public static void main(String[] args) {
    var registry = new SimpleMeterRegistry();
    List.of(
            new ClassLoaderMetrics(),
            new JvmGcMetrics(),
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new FileDescriptorMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(metrics -> metrics.bindTo(registry));
    // HotSpot reports an empty heap until the first collection.
    System.gc();
    var known = new TreeMap<String, Boolean>();
    for (var gauge : registry.find("jvm.memory.used").gauges()) {
      known.merge(gauge.getId().getTag("area"), gauge.value() > 0, Boolean::logicalOr);
    }
    registry.forEachMeter(
        meter -> {
          if (meter instanceof Gauge gauge) {
            known.merge(gauge.getId().getName(), !Double.isNaN(gauge.value()), Boolean::logicalOr);
          }
        });
    known.forEach((name, hasValue) -> System.out.println(name + " " + hasValue));
  }
}
