// stress: 500

import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** States, names, groups, thread-locals and handlers of platform threads. */
public class ThreadLifecycle {
  static volatile boolean stop;

  static Thread.State await(Thread thread, Thread.State state) {
    while (thread.getState() != state) Thread.yield();
    return state;
  }

  public static void main(String[] args) throws Exception {
    Thread main = Thread.currentThread();
    show(
        "main",
        () ->
            List.of(
                main.getName(),
                main.getPriority(),
                main.isDaemon(),
                main.getState(),
                main.getThreadGroup(),
                main.getThreadGroup().getParent(),
                main.getContextClassLoader().getName()));
    Object lock = new Object();
    Thread worker =
        new Thread(
            () -> {
              while (!stop) Thread.onSpinWait();
              synchronized (lock) {
                try {
                  lock.wait();
                } catch (InterruptedException e) {
                  throw new AssertionError(e);
                }
              }
              try {
                Thread.sleep(Long.MAX_VALUE);
              } catch (InterruptedException e) {
                System.out.println(e);
              }
            });
    show("new", () -> List.of(worker.getName(), worker.getState(), worker.isAlive()));
    worker.start();
    show(
        "started",
        () ->
            List.of(
                await(worker, Thread.State.RUNNABLE),
                worker.isAlive(),
                worker.join(Duration.ofMillis(5))));
    show(
        "started twice",
        () -> {
          worker.start();
          return null;
        });
    synchronized (lock) {
      stop = true;
      System.out.println(await(worker, Thread.State.BLOCKED));
    }
    System.out.println(await(worker, Thread.State.WAITING));
    synchronized (lock) {
      lock.notify();
      System.out.println(await(worker, Thread.State.BLOCKED));
    }
    System.out.println(await(worker, Thread.State.TIMED_WAITING));
    worker.setName("renamed");
    worker.setPriority(Thread.MIN_PRIORITY);
    worker.interrupt();
    worker.join();
    show(
        "ended",
        () ->
            Arrays.asList(
                worker.getName(),
                worker.getPriority(),
                worker.getState(),
                worker.isAlive(),
                worker.getThreadGroup()));

    ThreadLocal<String> own = ThreadLocal.withInitial(() -> "initial");
    InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
    own.set("main's");
    inherited.set("handed down");
    ThreadGroup group =
        new ThreadGroup("group") {
          @Override
          public void uncaughtException(Thread thread, Throwable thrown) {
            System.out.println("group got " + thrown + " from " + thread.getName());
          }
        };
    Thread member =
        new Thread(
            group,
            () -> {
              throw new IllegalStateException(
                  own.get() + ", " + inherited.get() + ", " + group.activeCount());
            },
            "member");
    member.start();
    member.join();
    Thread.ofPlatform()
        .uncaughtExceptionHandler(
            (thread, thrown) -> {
              System.out.println("handler got " + thrown);
              throw new Error("ignored");
            })
        .start(
            () -> {
              throw new StackOverflowError("made up");
            })
        .join();
    ScopedValue<String> scoped = ScopedValue.newInstance();
    ScopedValue.where(scoped, "outer")
        .run(
            () ->
                System.out.println(
                    ScopedValue.where(scoped, "inner").call(scoped::get) + " " + scoped.get()));
    show("unbound", scoped::isBound);
    int[] total = {0};
    for (int i = 0; i < 100; i++) Thread.ofPlatform().start(() -> total[0]++).join();
    System.out.println(total[0]);
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              while (true) Thread.onSpinWait();
            });
    new Thread(
            () -> {
              await(main, Thread.State.TERMINATED);
              System.out.println("outlived main");
            })
        .start();
  }

  interface Probe {
    Object run() throws Throwable;
  }

  static void show(String label, Probe probe) {
    Object result;
    try {
      result = probe.run();
    } catch (Throwable thrown) {
      result = thrown;
    }
    System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
  }
}
