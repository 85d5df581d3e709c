// needs: com.google.guava:guava-testlib:33.4.8-jre
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.testing.MapTestSuiteBuilder;
import com.google.common.collect.testing.TestStringMapGenerator;
import com.google.common.collect.testing.features.CollectionFeature;
import com.google.common.collect.testing.features.CollectionSize;
import com.google.common.collect.testing.features.MapFeature;
import com.google.common.testing.GcFinalization;
import com.google.common.testing.NullPointerTester;
import java.util.Map;
import junit.framework.TestResult;

/** Runs Guava's own suite for maps on its cache, and its testers for nulls and finalisation. */
public class Guava {
  static class Caches extends TestStringMapGenerator {
    @Override
    protected Map<String, String> create(Map.Entry<String, String>[] entries) {
      Map<String, String> map = CacheBuilder.newBuilder().<String, String>build().asMap();
      for (var entry : entries) {
        map.put(entry.getKey(), entry.getValue());
      }
      return map;
    }
  }

  public static void main(String[] args) {
    var result = new TestResult();
    MapTestSuiteBuilder.using(new Caches())
        .named("cache")
        .withFeatures(
            CollectionSize.ANY,
            MapFeature.GENERAL_PURPOSE,
            CollectionFeature.SUPPORTS_ITERATOR_REMOVE)
        .createTestSuite()
        .run(result);
    System.out.println(result.runCount() + " tests, passed: " + result.wasSuccessful());
    new NullPointerTester().testAllPublicStaticMethods(com.google.common.collect.Lists.class);

    var weak = CacheBuilder.newBuilder().weakKeys().build();
    weak.put(new Object(), "value");
    GcFinalization.awaitFullGc();
    System.out.println(weak.asMap().values().iterator().hasNext());
  }
}
