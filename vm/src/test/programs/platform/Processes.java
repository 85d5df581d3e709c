// unrepeatable: processes
// Child processes: streams, redirects, pipelines, environment, exit status and handles.
import module java.base;

public class Processes {
  public static void main(String[] args) throws Exception {
    Process shout = new ProcessBuilder("tr", "a-z", "A-Z").start();
    try (var in = shout.outputWriter()) {
      in.write("hello");
    }
    show("piped", () -> result(shout));
    ProcessBuilder script =
        shell("echo $GREETING; pwd; echo oops >&2; exit 3")
            .redirectErrorStream(true)
            .directory(new File("/"));
    script.environment().put("GREETING", "a=b");
    show("script", () -> result(script.start()));
    show(
        "inherited",
        () ->
            shell("echo from the child")
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor());
    show("missing", () -> new ProcessBuilder("/no/such/program").start());
    File file = File.createTempFile("child", null);
    shell("echo one").redirectOutput(file).start().waitFor();
    shell("echo two").redirectOutput(ProcessBuilder.Redirect.appendTo(file)).start().waitFor();
    List<ProcessBuilder> stages =
        List.of(new ProcessBuilder("cat").redirectInput(file), new ProcessBuilder("sort", "-r"));
    show("pipeline", () -> result(ProcessBuilder.startPipeline(stages).getLast()));
    file.delete();
    Process waiting = new ProcessBuilder("cat").start();
    show(
        "alive",
        () -> waiting.waitFor(20, TimeUnit.MILLISECONDS) + " " + waiting.toHandle().isAlive());
    show("child", () -> ProcessHandle.current().children().anyMatch(waiting.toHandle()::equals));
    show("parent", () -> waiting.toHandle().parent().orElseThrow().equals(ProcessHandle.current()));
    show("command", () -> waiting.info().command().isPresent());
    waiting.toHandle().destroy();
    show(
        "destroyed", () -> waiting.onExit().get().exitValue() + " " + waiting.toHandle().isAlive());
    show("environment", () -> System.getenv("PATH"));
  }

  static ProcessBuilder shell(String script) {
    return new ProcessBuilder("sh", "-c", script);
  }

  static String result(Process process) throws Exception {
    return process.inputReader().readAllLines() + " " + process.waitFor();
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
