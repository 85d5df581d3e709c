/** Ends well, but two of its threads do not. */
public class Troubled {
  static class Wordy extends RuntimeException {
    @Override
    public String getMessage() {
      return "first line\n" + "long ".repeat(4000) + "last words";
    }
  }

  public static void main(String[] args) throws InterruptedException {
    System.out.println("private output");
    Thread.Builder loud = Thread.ofPlatform().name("loud");
    loud.start(() -> fail(new Wordy())).join();
    Thread.Builder quiet = Thread.ofVirtual().name("quiet").uncaughtExceptionHandler((_, _) -> {});
    quiet.start(() -> fail(new IllegalStateException("unheard"))).join();
  }

  static void fail(RuntimeException error) {
    throw error;
  }
}
