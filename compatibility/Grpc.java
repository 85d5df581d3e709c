// needs: io.grpc:grpc-netty-shaded:1.73.0
// needs: io.grpc:grpc-services:1.73.0
// needs: io.grpc:grpc-protobuf:1.73.0
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Makes a call over HTTP/2 on the loopback interface. The transport tries native code first. */
public class Grpc {
  public static void main(String[] args) throws Exception {
    var server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(new HealthStatusManager().getHealthService())
            .build()
            .start();
    var channel =
        NettyChannelBuilder.forAddress(server.getListenSockets().getFirst()).usePlaintext().build();
    System.out.println(
        HealthGrpc.newBlockingStub(channel).check(HealthCheckRequest.getDefaultInstance()));
    channel.shutdown();
    server.shutdown().awaitTermination();
  }
}
