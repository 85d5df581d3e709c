// needs: com.github.ben-manes.caffeine:caffeine:3.2.1
// needs: com.google.inject:guice:7.0.0
// needs: com.esotericsoftware:kryo:5.6.2
// needs: com.thoughtworks.xstream:xstream:1.4.21
// needs: org.mockito:mockito-core:4.11.0
import com.esotericsoftware.kryo.Kryo;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.inject.Guice;
import com.google.inject.Inject;
import com.thoughtworks.xstream.XStream;
import java.util.List;
import org.mockito.Mockito;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * Libraries that make, copy, cache and mock objects through reflection, Unsafe and generated
 * classes.
 */
public class ObjectTools {
  public static class Service {
    int size = 4;

    @Inject
    public Service(StringBuilder dependency) {}
  }

  public static void main(String[] args) throws Exception {
    Service service = Guice.createInjector().getInstance(Service.class);
    System.out.println(new XStream().toXML(service));

    Kryo kryo = new Kryo();
    kryo.setRegistrationRequired(false);
    kryo.setInstantiatorStrategy(new StdInstantiatorStrategy());
    System.out.println(kryo.copy(service).size);

    System.out.println(
        Caffeine.newBuilder().maximumSize(10).weakValues().build(key -> "value " + key).get(3));

    System.setProperty("net.bytebuddy.experimental", "true");
    List<?> list = Mockito.mock(List.class);
    Mockito.when(list.size()).thenReturn(7);
    System.out.println(list.size());
  }
}
