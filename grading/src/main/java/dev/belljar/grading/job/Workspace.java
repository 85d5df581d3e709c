package dev.belljar.grading.job;

import dev.belljar.files.ScratchFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The private working folder of a job that has files to put in or take out. */
final class Workspace implements AutoCloseable {
  private final Job job;
  private final ScratchFolder folder = ScratchFolder.create();

  Workspace(Job job) throws IOException {
    this.job = job;
    try {
      for (var file : job.files().entrySet()) Copies.into(folder, file.getKey(), file.getValue());
    } catch (IOException | RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  Path path() {
    return folder.path();
  }

  /** The guest must be gone, so that the folder no longer changes. */
  List<Report.Collected> collect() throws IOException {
    List<Report.Collected> all = new ArrayList<>();
    long room = job.maxCollected();
    for (Job.Wanted wanted : job.collect()) {
      Path file = path().toRealPath().resolve(wanted.name()).normalize();
      Path destination = wanted.destination();
      byte[] content = null;
      String problem = null;
      if (!isPlainFile(file)) {
        problem = "the job left no such file";
        // An earlier run's answer must not pass for this one's.
        if (destination != null && Files.isRegularFile(destination)) Files.delete(destination);
      } else if (destination != null) {
        try (InputStream in = Files.newInputStream(file);
            var out = Files.newOutputStream(destination)) {
          in.transferTo(out);
        }
      } else if (Files.size(file) > room) {
        problem = "it is too large for the result: give it a path to go to";
      } else {
        content = Files.readAllBytes(file);
        room -= content.length;
      }
      all.add(new Report.Collected(wanted.name(), content, problem));
    }
    return all;
  }

  /** A link could lead the host to a file that the guest may not read. */
  private static boolean isPlainFile(Path file) throws IOException {
    return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        && Files.isReadable(file)
        && file.toRealPath().equals(file);
  }

  @Override
  public void close() {
    folder.close();
  }
}
