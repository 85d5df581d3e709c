// unrepeatable: sockets
// Blocking sockets on loopback, from platform and virtual threads: data, timeouts, closing, UDP.
import module java.base;

public class Sockets {
  static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  public static void main(String[] args) throws Exception {
    for (Thread.Builder threads : List.of(Thread.ofPlatform(), Thread.ofVirtual())) {
      try (var server = new ServerSocket(0, 0, LOOPBACK)) {
        echo(server, threads);
        closeWhileBlocked(server, threads);
      }
    }
    failures();
    datagrams();
    NetworkInterface loopback = NetworkInterface.getByInetAddress(LOOPBACK);
    show(
        "interface",
        () -> loopback + " " + loopback.isLoopback() + " " + loopback.getInterfaceAddresses());
    show("name", () -> InetAddress.getByName("localhost"));
  }

  static void echo(ServerSocket server, Thread.Builder threads) throws Exception {
    Thread peer =
        threads.start(
            () ->
                show(
                    "echoed",
                    () -> {
                      try (Socket socket = server.accept()) {
                        return socket.getInputStream().transferTo(socket.getOutputStream());
                      }
                    }));
    byte[] data = new byte[1 << 20];
    new Random(3).nextBytes(data);
    try (var socket = new Socket(LOOPBACK, server.getLocalPort())) {
      socket.setTcpNoDelay(true);
      socket.setSoLinger(true, 5);
      var sending =
          new FutureTask<>(
              () -> {
                socket.getOutputStream().write(data);
                socket.shutdownOutput();
                return null;
              });
      threads.start(sending);
      byte[] back = socket.getInputStream().readAllBytes();
      sending.get();
      peer.join();
      show(
          "same",
          () ->
              Arrays.equals(data, back)
                  + " "
                  + socket.getTcpNoDelay()
                  + " "
                  + socket.getSoLinger()
                  + " "
                  + socket.getLocalAddress());
    }
  }

  static void closeWhileBlocked(ServerSocket server, Thread.Builder threads) throws Exception {
    try (var client = new Socket(LOOPBACK, server.getLocalPort());
        Socket accepted = server.accept()) {
      accepted.getOutputStream().write(new byte[] {1, 2, 3});
      show(
          "available",
          () -> client.getInputStream().read() + " " + client.getInputStream().available());
      InputStream in = accepted.getInputStream();
      Thread reader =
          threads.start(
              () ->
                  show(
                      "read",
                      () -> {
                        try {
                          return in.read();
                        } catch (SocketException e) {
                          return "closed";
                        }
                      }));
      Thread.sleep(30);
      accepted.close();
      reader.join();
    }
    Thread acceptor =
        threads.start(
            () ->
                show(
                    "accept",
                    () -> {
                      try {
                        return server.accept();
                      } catch (SocketException e) {
                        return "closed";
                      }
                    }));
    Thread.sleep(30);
    server.close();
    acceptor.join();
  }

  static void failures() throws IOException {
    try (var server = new ServerSocket(0, 0, LOOPBACK);
        var deaf = new Socket()) {
      server.setSoTimeout(20);
      show("accept timeout", server::accept);
      server.setSoTimeout(0);
      show("port in use", () -> new ServerSocket(server.getLocalPort(), 0, LOOPBACK));
      deaf.bind(new InetSocketAddress(LOOPBACK, 0));
      show("refused", () -> new Socket(LOOPBACK, deaf.getLocalPort()));
      try (var client = new Socket();
          var late = new Socket()) {
        show(
            "refused in time",
            () -> {
              late.connect(deaf.getLocalSocketAddress(), 60_000);
              return null;
            });
        client.connect(server.getLocalSocketAddress(), 60_000);
        client.setSoTimeout(20);
        show("read timeout", () -> client.getInputStream().read());
        client.setSoTimeout(0);
        try (Socket accepted = server.accept()) {
          accepted.setSoLinger(true, 0);
        }
        show("reset", () -> client.getInputStream().read());
        show(
            "write after reset",
            () -> {
              client.getOutputStream().write(1);
              return null;
            });
      }
    }
  }

  static void datagrams() throws IOException {
    try (var one = new DatagramSocket(0, LOOPBACK);
        var other = new DatagramSocket(0, LOOPBACK)) {
      var packet = new DatagramPacket(new byte[4], 4);
      one.send(new DatagramPacket("truncated".getBytes(), 9, other.getLocalSocketAddress()));
      other.receive(packet);
      show(
          "datagram",
          () ->
              new String(packet.getData())
                  + " "
                  + packet.getSocketAddress().equals(one.getLocalSocketAddress()));
      other.connect(one.getLocalSocketAddress());
      other.send(new DatagramPacket(new byte[2], 2));
      one.receive(packet);
      other.disconnect();
      show("connected", packet::getLength);
      other.send(new DatagramPacket(new byte[0], 0, one.getLocalSocketAddress()));
      one.receive(packet);
      show("empty", packet::getLength);
      show(
          "too long",
          () -> {
            one.send(new DatagramPacket(new byte[70_000], 70_000, other.getLocalSocketAddress()));
            return null;
          });
      one.setSoTimeout(20);
      show(
          "timeout",
          () -> {
            one.receive(packet);
            return null;
          });
    }
  }

  interface Step {
    Object run() throws Exception;
  }

  static void show(String what, Step step) {
    try {
      System.out.println(what + ": " + step.run());
    } catch (Exception e) {
      System.out.println(what + ": " + e);
    }
  }
}
