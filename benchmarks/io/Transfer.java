// Times 100 MiB in blocks of 8 KiB through each kind of stream. Give it that much standard input.
import module java.base;

public class Transfer {
  private static final int TOTAL = 100 << 20;
  private static final int BLOCK = 8 << 10;

  public static void main(String[] args) throws Exception {
    Path file = Files.createTempFile("transfer", null);
    time("standard input", () -> drain(System.in));
    time("standard output", () -> fill(System.out));
    time("FileOutputStream", () -> fill(new FileOutputStream(file.toFile())));
    time("FileInputStream", () -> drain(new FileInputStream(file.toFile())));
    Files.delete(file);
    time("Files.newOutputStream", () -> fill(Files.newOutputStream(file)));
    time("Files.newInputStream", () -> drain(Files.newInputStream(file)));
    Files.delete(file);
    time("loopback socket", Transfer::overLoopback);
  }

  private static long overLoopback() throws IOException {
    try (var server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        var client = new Socket(server.getInetAddress(), server.getLocalPort())) {
      new Thread(new FutureTask<>(() -> fill(client.getOutputStream()))).start();
      return drain(server.accept().getInputStream());
    }
  }

  private static long fill(OutputStream out) throws IOException {
    try (out) {
      byte[] block = new byte[BLOCK];
      for (int done = 0; done < TOTAL; done += BLOCK) out.write(block);
      return TOTAL;
    }
  }

  private static long drain(InputStream in) throws IOException {
    try (in) {
      byte[] block = new byte[BLOCK];
      long total = 0;
      for (int count = in.read(block); count > 0; count = in.read(block)) total += count;
      return total;
    }
  }

  private static void time(String name, Callable<Long> transfer) throws Exception {
    long start = System.nanoTime();
    long bytes = transfer.call();
    long millis = (System.nanoTime() - start) / 1_000_000;
    if (bytes != TOTAL) throw new IllegalStateException(name + " moved " + bytes + " bytes");
    System.err.println(name + ": " + millis + " ms");
  }
}
