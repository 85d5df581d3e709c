// unrepeatable: sockets
// Channels that do not block: selectors, pipes, asynchronous and Unix-domain sockets, interrupts.
import module java.base;

public class Selectors {
  static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  public static void main(String[] args) throws Exception {
    selection();
    pipes();
    asynchronous();
    unixDomain();
  }

  static void selection() throws Exception {
    try (var selector = Selector.open();
        var server = ServerSocketChannel.open().bind(ANY_PORT);
        var client = SocketChannel.open()) {
      server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      show("idle", () -> selector.selectNow() + " " + selector.select(10) + " " + server.accept());
      show("woken", () -> selector.wakeup().select());
      client.configureBlocking(false);
      client.connect(server.getLocalAddress());
      show("acceptable", () -> selector.select(key -> System.out.println(key.readyOps())));
      SelectionKey key = client.register(selector, SelectionKey.OP_CONNECT | SelectionKey.OP_WRITE);
      try (SocketChannel accepted = server.accept()) {
        selector.select(_ -> {});
        show("connected", () -> client.finishConnect() + " " + client.read(ByteBuffer.allocate(1)));
        key.interestOps(SelectionKey.OP_READ);
        accepted.write(new ByteBuffer[] {ByteBuffer.allocate(2), ByteBuffer.allocate(3)});
        show(
            "readable",
            () ->
                selector.select()
                    + " "
                    + key.readyOps()
                    + " "
                    + client.read(ByteBuffer.allocate(9)));
        key.interestOps(SelectionKey.OP_WRITE);
        for (var filler = ByteBuffer.allocateDirect(1 << 20); client.write(filler.clear()) > 0; ) {}
        show("full", key::isValid);
      }
      SocketAddress address = server.getLocalAddress();
      server.close();
      selector.selectNow();
      try (var again = ServerSocketChannel.open().bind(address)) {
        show("port is free again", again::isOpen);
      }
    }
  }

  static void pipes() throws Exception {
    Pipe pipe = Pipe.open();
    pipe.sink().write(ByteBuffer.allocate(3));
    show("pipe", () -> pipe.source().read(ByteBuffer.allocate(9)));
    Thread reader =
        Thread.ofPlatform()
            .start(() -> show("interrupted", () -> pipe.source().read(ByteBuffer.allocate(1))));
    Thread.sleep(30);
    reader.interrupt();
    reader.join();
    show("broken", () -> pipe.sink().write(ByteBuffer.allocate(1)));
  }

  static void asynchronous() throws Exception {
    var group = AsynchronousChannelGroup.withFixedThreadPool(2, Thread::new);
    try (var server = AsynchronousServerSocketChannel.open(group).bind(ANY_PORT);
        var client = AsynchronousSocketChannel.open(group)) {
      Future<AsynchronousSocketChannel> accepting = server.accept();
      client.connect(server.getLocalAddress()).get();
      try (AsynchronousSocketChannel accepted = accepting.get()) {
        Future<Integer> reading = accepted.read(ByteBuffer.allocate(9));
        show(
            "asynchronous", () -> client.write(ByteBuffer.allocate(4)).get() + " " + reading.get());
      }
      show("ended", () -> client.read(ByteBuffer.allocate(1)).get());
    }
    group.shutdown();
    show("group", () -> group.awaitTermination(1, TimeUnit.MINUTES));
  }

  static void unixDomain() throws Exception {
    Path folder = Files.createTempDirectory("unix");
    var address = UnixDomainSocketAddress.of(folder.resolve("socket"));
    show("nobody there", () -> SocketChannel.open(address));
    try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
        var client = SocketChannel.open(address);
        var accepted = server.accept()) {
      show(
          "addresses",
          () ->
              address.equals(accepted.getLocalAddress())
                  + " ["
                  + accepted.getRemoteAddress()
                  + "]");
      show(
          "unix",
          () -> client.write(ByteBuffer.allocate(5)) + " " + accepted.read(ByteBuffer.allocate(9)));
    }
    Files.delete(address.getPath());
    Files.delete(folder);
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
