// unrepeatable: sockets
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Virtual threads that all wait at once, and then do what makes a thread block or stop. */
public class VirtualThreads {
  static int counted;

  public static void main(String[] args) throws Exception {
    int count = args.length == 0 ? 200 : Integer.parseInt(args[0]);
    CountDownLatch all = new CountDownLatch(count);
    try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < count; i++) {
        pool.submit(
            () -> {
              int[] kept = {1};
              all.countDown();
              if (all.getCount() == 1) System.gc();
              all.await();
              synchronized (VirtualThreads.class) {
                return counted += kept[0];
              }
            });
      }
    }
    System.out.println(counted == count);

    try (var pool = Executors.newVirtualThreadPerTaskExecutor();
        var listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      System.out.println(pool.submit(() -> depth(3000)).get());
      try {
        pool.submit(() -> depth(-1)).get();
      } catch (ExecutionException e) {
        System.out.println(e.getCause());
      }

      List<Future<Integer>> echoes = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        echoes.add(
            pool.submit(
                () -> {
                  try (var client =
                      new Socket(listener.getInetAddress(), listener.getLocalPort())) {
                    return client.getInputStream().read();
                  }
                }));
      }
      List<Socket> accepted = new ArrayList<>();
      while (accepted.size() < echoes.size()) accepted.add(pool.submit(listener::accept).get());
      for (Socket each : accepted) each.getOutputStream().write(2);
      int sum = 0;
      for (Future<Integer> each : echoes) sum += each.get();
      System.out.println(sum + " " + pool.submit(() -> System.in.read()).get());
    }

    AtomicBoolean interrupted = new AtomicBoolean();
    Thread sleeper =
        Thread.startVirtualThread(
            () -> {
              try {
                Thread.sleep(Long.MAX_VALUE);
              } catch (InterruptedException e) {
                interrupted.set(true);
              }
            });
    sleeper.interrupt();
    sleeper.join();
    System.out.println(interrupted);
    // Still waiting when the program ends.
    Thread.startVirtualThread(new Semaphore(0)::acquireUninterruptibly);
  }

  static int depth(int left) throws InterruptedException {
    if (left != 0) return 1 + depth(left - 1);
    Thread.sleep(1);
    return 0;
  }
}
