// needs: org.springframework:spring-context:6.2.8
// needs: org.apache.logging.log4j:log4j-core:2.24.3
import org.apache.logging.log4j.LogManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** Starts a context whose configuration class is subclassed at run time, with Log4j behind it. */
public class Spring {
  @Configuration
  public static class Beans {
    @Bean
    StringBuilder shared() {
      return new StringBuilder("made");
    }

    @Bean
    String user() {
      return shared().append(" once").toString();
    }
  }

  public static void main(String[] args) throws Exception {
    try (var context = new AnnotationConfigApplicationContext(Beans.class)) {
      System.out.println(context.getBean(StringBuilder.class));
    }
    System.out.println(new SpelExpressionParser().parseExpression("'ab'.length() * 3").getValue());
    System.out.println(LogManager.getLogger().getName());
  }
}
