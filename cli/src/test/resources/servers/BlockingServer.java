import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

public class BlockingServer {
  public static void main(String[] args) throws IOException, InterruptedException {
    if (Version.read().equals("hanging")) {
      System.err.println("belljar: hanging");
      Thread.currentThread().join();
    }
    var server =
        new ServerSocket(Integer.getInteger("port"), 0, InetAddress.ofLiteral("127.0.0.1"));
    String farewell = "hook " + Version.read();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(farewell)));
    while (true) {
      Socket client = server.accept();
      new Thread(() -> answer(client)).start();
    }
  }

  private static void answer(Socket client) {
    try (client) {
      var request = new BufferedReader(new InputStreamReader(client.getInputStream()));
      if (request.lines().anyMatch(String::isEmpty))
        client.getOutputStream().write(Version.read().getBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
