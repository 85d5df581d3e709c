// needs: org.eclipse.jetty.ee10:jetty-ee10-servlet:12.0.22
// needs: com.squareup.okhttp3:okhttp:4.12.0
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;

/** Fetches a compressed page from a servlet over the loopback interface. */
public class Jetty {
  public static class Page extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.setContentType("text/plain");
      response.getWriter().print(request.getParameter("word").repeat(50_000));
    }
  }

  public static void main(String[] args) throws Exception {
    var server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    var servlets = new ServletContextHandler();
    servlets.addServlet(Page.class, "/");
    server.setHandler(new GzipHandler(servlets));
    server.start();
    var client = new OkHttpClient.Builder().proxy(Proxy.NO_PROXY).build();
    var request = new Request.Builder().url(server.getURI() + "?word=hello").build();
    try (var response = client.newCall(request).execute()) {
      System.out.println(response.networkResponse().header("Content-Encoding"));
      System.out.println(response.body().string().length());
    }
    server.stop();
  }
}
