// needs: org.jboss.weld.se:weld-se-core:6.0.3.Final
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;

/** Starts a CDI container, and sends an event to a bean behind a generated proxy. */
public class Weld {
  @ApplicationScoped
  public static class Listener {
    private String heard;

    public void hear(@Observes StringBuilder event) {
      heard = event.toString();
    }

    public String heard() {
      return heard;
    }
  }

  public static void main(String[] args) {
    var weld = new org.jboss.weld.environment.se.Weld();
    try (var container = weld.disableDiscovery().addBeanClass(Listener.class).initialize()) {
      container.event().select(StringBuilder.class).fire(new StringBuilder("ring"));
      Listener listener = container.select(Listener.class).get();
      System.out.println(listener.getClass().getName() + " " + listener.heard());
    }
  }
}
