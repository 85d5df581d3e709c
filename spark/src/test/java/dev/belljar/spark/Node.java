package dev.belljar.spark;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.spark.SecurityManager;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.master.Master;
import org.apache.spark.deploy.master.ui.MasterWebUI;
import org.apache.spark.deploy.worker.Worker;
import org.apache.spark.deploy.worker.ui.WorkerWebUI;
import org.apache.spark.rpc.RpcAddress;
import org.apache.spark.rpc.RpcEnv;
import scala.Option;

/**
 * One process of a {@link Cluster}: Spark's master, or with that one's address and a folder, a
 * worker. It prints its address, and ends with its standard input. Spark has no setting that turns
 * off the web pages of either, so they get pages that open no port.
 */
final class Node {
  private static final int WORKER_MEBIBYTES = 2048;

  private Node() {}

  public static void main(String[] arguments) throws IOException {
    boolean isMaster = arguments.length == 0;
    SparkConf conf = new SparkConf().set("spark.master.rest.enabled", "false");
    SecurityManager security =
        new SecurityManager(conf, Option.empty(), SecurityManager.$lessinit$greater$default$3());
    String name = isMaster ? Master.SYSTEM_NAME() : Worker.SYSTEM_NAME();
    RpcEnv rpc = RpcEnv.create(name, Cluster.LOOPBACK, 0, conf, security, /* clientMode= */ false);
    if (isMaster) rpc.setupEndpoint(Master.ENDPOINT_NAME(), master(rpc, conf, security));
    else
      rpc.setupEndpoint(
          Worker.ENDPOINT_NAME(), worker(rpc, conf, security, arguments[0], arguments[1]));
    System.out.println(rpc.address().toSparkURL());
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }

  private static Master master(RpcEnv rpc, SparkConf conf, SecurityManager security) {
    return new Master(rpc, rpc.address(), 0, security, conf) {
      @Override
      public MasterWebUI org$apache$spark$deploy$master$Master$$webUi() {
        return new MasterWebUI(this, 0) {
          @Override
          public void bind() {}
        };
      }
    };
  }

  private static Worker worker(
      RpcEnv rpc, SparkConf conf, SecurityManager security, String master, String folder) {
    RpcAddress[] masters = {RpcAddress.fromSparkURL(master)};
    return new Worker(
        rpc,
        /* webUiPort= */ 0,
        /* cores= */ 1,
        WORKER_MEBIBYTES,
        masters,
        Worker.ENDPOINT_NAME(),
        folder,
        conf,
        security,
        Option.empty(),
        null) {
      @Override
      public WorkerWebUI org$apache$spark$deploy$worker$Worker$$webUi() {
        return new WorkerWebUI(this, new File(folder), 0) {
          @Override
          public void bind() {}
        };
      }
    };
  }
}
