// needs: org.springframework.boot:spring-boot-starter-web:3.5.3
import java.net.URI;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Serves JSON from an auto-configured application over the loopback interface. */
@EnableAutoConfiguration
@RestController
public class SpringBoot {
  public record Square(int side, int area) {}

  @GetMapping("/squares/{side}")
  public Square square(@PathVariable("side") int side) {
    return new Square(side, side * side);
  }

  public static void main(String[] args) throws Exception {
    try (var context =
        SpringApplication.run(
            SpringBoot.class,
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--spring.main.banner-mode=off",
            "--logging.level.root=error")) {
      String port = context.getEnvironment().getProperty("local.server.port");
      try (var body = URI.create("http://127.0.0.1:" + port + "/squares/7").toURL().openStream()) {
        System.out.println(new String(body.readAllBytes()));
      }
    }
  }
}
