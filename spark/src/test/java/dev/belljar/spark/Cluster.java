package dev.belljar.spark;

import dev.belljar.files.ScratchFolder;
import dev.belljar.testing.Repository;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** A Spark master and two workers of one core, each a process that listens only on loopback. */
final class Cluster implements AutoCloseable {
  static final String LOOPBACK = "127.0.0.1";
  static final int WORKERS = 2;

  private static final String CLASS_PATH =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
          .map(entry -> Path.of(entry).toAbsolutePath().toString())
          .collect(Collectors.joining(File.pathSeparator));

  private final ScratchFolder home = ScratchFolder.create();
  private final List<Process> nodes = new ArrayList<>();
  private final String url;

  Cluster() throws IOException {
    // A worker insists on this folder. Its executors get their classes by the settings below.
    Files.createDirectories(home.path().resolve("jars"));
    Files.createFile(home.path().resolve("RELEASE"));
    url = start();
    for (int i = 0; i < WORKERS; i++) start(url, home.path().resolve("worker-" + i).toString());
  }

  /**
   * Behind {@code scripts/spark-cluster}. Runs {@code java} with the arguments as a driver, or
   * without any, waits to be stopped.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Cluster cluster = new Cluster();
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
    if (arguments.length == 0) {
      System.out.println("The master is at " + cluster.url + ". Press Ctrl-C to stop it.");
      System.exit(cluster.nodes.getFirst().waitFor());
    }
    List<String> driver = new ArrayList<>();
    cluster.settings().forEach((name, value) -> driver.add("-D" + name + "=" + value));
    driver.addAll(List.of(arguments));
    cluster.nodes.add(cluster.java(driver).inheritIO().start());
    System.exit(cluster.nodes.getLast().waitFor());
  }

  /** The settings that keep a driver on loopback. */
  static Map<String, String> settingsFor(String master) {
    return Map.of(
        "spark.master", master,
        "spark.driver.host", LOOPBACK,
        "spark.driver.bindAddress", LOOPBACK,
        "spark.ui.enabled", "false",
        "spark.sql.shuffle.partitions", "4");
  }

  Map<String, String> settings() {
    Map<String, String> all = new HashMap<>(settingsFor(url));
    all.put("spark.executor.extraClassPath", CLASS_PATH);
    all.put(
        "spark.executor.extraJavaOptions", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED");
    all.put("spark.scheduler.minRegisteredResourcesRatio", "1");
    all.put("spark.cores.max", String.valueOf(WORKERS));
    return all;
  }

  static SparkSession connect(Map<String, String> settings) {
    SparkConf conf = new SparkConf();
    settings.forEach(conf::set);
    return SparkSession.builder().config(conf).getOrCreate();
  }

  private String start(String... arguments) throws IOException {
    List<String> words = new ArrayList<>(List.of("-Xmx256m", "-XX:TieredStopAtLevel=1"));
    words.add(Node.class.getName());
    words.addAll(List.of(arguments));
    Path log = home.path().resolve("node-" + nodes.size() + ".log");
    Process node = java(words).redirectError(log.toFile()).start();
    nodes.add(node);
    String address = node.inputReader().readLine();
    if (address != null) return address;
    String problem = Files.readString(log);
    close();
    throw new IOException("Spark did not start: " + problem);
  }

  private ProcessBuilder java(List<String> arguments) {
    String jdk = System.getProperty("java.home");
    String flags = "@" + Repository.resolve("spark/jvm.flags");
    ProcessBuilder builder = new ProcessBuilder(jdk + "/bin/java", flags, "-cp", CLASS_PATH);
    builder.command().addAll(arguments);
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                jdk,
                "SPARK_HOME",
                home.path().toString(),
                "SPARK_LOCAL_DIRS",
                home.path().toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                LOOPBACK,
                "SPARK_LOCAL_HOSTNAME",
                LOOPBACK));
    return builder;
  }

  /** Kills a worker without warning. Its executor notices, and shuts down by itself. */
  void killWorker() {
    nodes.getLast().destroyForcibly();
  }

  /** The latest process goes first, so that none misses those that it relies on. */
  @Override
  public void close() {
    for (Process node : nodes.reversed()) {
      node.destroy();
      node.onExit().join();
    }
    home.close();
  }
}
