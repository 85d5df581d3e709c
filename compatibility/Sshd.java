// needs: org.apache.sshd:sshd-sftp:2.15.0
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.sftp.client.SftpClientFactory;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** Copies a file by SFTP, over asynchronous channels on the loopback interface. */
public class Sshd {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("sshd");
    // Keeps both ends away from the user's keys.
    System.setProperty("user.home", folder.toString());
    String password = java.util.UUID.randomUUID().toString();
    try (var server = SshServer.setUpDefaultServer();
        var client = SshClient.setUpDefaultClient()) {
      server.setHost("127.0.0.1");
      server.setKeyPairProvider(new SimpleGeneratorHostKeyProvider());
      server.setPasswordAuthenticator((_, given, _) -> given.equals(password));
      server.setFileSystemFactory(new VirtualFileSystemFactory(folder));
      server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
      server.start();
      client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
      client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
      client.start();
      var session =
          client.connect("user", "127.0.0.1", server.getPort()).verify(PATIENCE).getSession();
      session.addPasswordIdentity(password);
      session.auth().verify(PATIENCE);
      try (var remote = SftpClientFactory.instance().createSftpFileSystem(session)) {
        Files.write(remote.getPath("/zeros"), new byte[5_000_000]);
        System.out.println(Files.size(remote.getPath("/zeros")));
      }
    }
  }
}
