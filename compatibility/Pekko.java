// needs: org.apache.pekko:pekko-stream_2.13:1.1.4
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.stream.javadsl.Source;

/** Passes a stream between actors on a fork-join pool. */
public class Pekko {
  public static void main(String[] args) throws Exception {
    System.setProperty("pekko.loglevel", "ERROR");
    ActorSystem actors = ActorSystem.create();
    var sum = Source.range(1, 100_000).map(n -> (long) n * n).async().runReduce(Long::sum, actors);
    System.out.println(sum.toCompletableFuture().get());
    actors.terminate();
  }
}
