// needs: org.eclipse.jgit:org.eclipse.jgit:7.3.0.202506031305-r
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.lib.PersonIdent;

/** Commits to a repository, packs it and clones it. */
public class JGit {
  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("jgit");
    // JGit reads the user's settings and writes its own next to them.
    System.setProperty("user.home", folder.toString());
    Path origin = folder.resolve("origin");
    var author = new PersonIdent("A", "a@example.com", Instant.EPOCH, ZoneOffset.UTC);
    try (Git git = Git.init().setDirectory(origin.toFile()).call()) {
      for (int version = 1; version <= 5; version++) {
        Files.writeString(origin.resolve("text"), "line\n".repeat(100 * version));
        git.add().addFilepattern("text").call();
        git.commit().setAuthor(author).setCommitter(author).setMessage("v" + version).call();
      }
      git.gc().call();
    }
    var clone = Git.cloneRepository().setURI(origin.toUri().toString());
    try (Git git = clone.setDirectory(folder.resolve("clone").toFile()).call()) {
      git.log().call().forEach(commit -> System.out.println(commit.name()));
      System.out.println(git.status().call().isClean());
    }
  }
}
