import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;

public class JdkServer {
  public static void main(String[] args) throws Exception {
    var address = new InetSocketAddress("127.0.0.1", Integer.getInteger("port"));
    HttpServer server = HttpServer.create(address, 0);
    if (Version.read().equals("broken")) {
      server.stop(0);
      throw new IllegalStateException("broken");
    }
    server.createContext("/crash", _ -> Runtime.getRuntime().halt(9));
    server.createContext(
        "/",
        exchange -> {
          byte[] body = Version.read().getBytes();
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.setExecutor(Executors.newFixedThreadPool(4));
    server.start();
  }
}
