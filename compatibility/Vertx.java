// needs: io.vertx:vertx-core:5.0.1
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;

/** Awaits replies from the event bus on a virtual thread. */
public class Vertx {
  public static void main(String[] args) {
    var vertx = io.vertx.core.Vertx.vertx();
    vertx.eventBus().<Integer>consumer("square", n -> n.reply(n.body() * n.body()));
    vertx
        .deployVerticle(
            (Context _) -> {
              long sum = 0;
              for (int n = 0; n < 2000; n++) {
                sum += vertx.eventBus().<Integer>request("square", n).await().body();
              }
              System.out.println(sum + " " + Thread.currentThread().isVirtual());
              return Future.succeededFuture();
            },
            new DeploymentOptions().setThreadingModel(ThreadingModel.VIRTUAL_THREAD))
        .await();
    vertx.close().await();
  }
}
