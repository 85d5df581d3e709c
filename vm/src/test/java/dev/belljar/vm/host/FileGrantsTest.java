package dev.belljar.vm.host;

import static dev.belljar.vm.host.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A guest may read the folder {@code in} and write {@code out}; {@code other} is not granted. */
class FileGrantsTest {
  private static final int CREATE = OpenFlags.WRITE_ONLY | OpenFlags.CREATE;

  @TempDir Path root;
  private Host host;

  @BeforeEach
  void grant() throws IOException {
    for (String folder : new String[] {"in", "out", "other", "input"}) {
      Files.writeString(Files.createDirectory(root.resolve(folder)).resolve("file"), folder);
    }
    HostAccess access =
        HostAccess.builder()
            .workingDirectory(root)
            .allowRead(root.resolve("in"))
            .allowWrite(root.resolve("out"))
            .maxOpenFiles(4)
            .maxBytesWritten(100_000)
            .build();
    host = new Host(access, () -> {});
  }

  @AfterEach
  void close() {
    host.close();
  }

  private int open(String path, int flags) throws PosixException {
    return host.files().open(Path.of(path), flags, 0666);
  }

  @Test
  void aDenialNamesTheGrant() throws PosixException {
    assertEquals(2, host.descriptors().get(open("in/file", OpenFlags.READ_ONLY)).available());
    assertEquals(
        "Permission denied: needs --allow-read=" + root.resolve("input/file"),
        assertFails(Errno.EACCES, () -> open("input/file", OpenFlags.READ_ONLY)));
    assertEquals(
        "Permission denied: needs --allow-write=" + root.resolve("in/file"),
        assertFails(Errno.EACCES, () -> open("in/file", CREATE)));
  }

  @Test
  void linksAndDotsDoNotWidenAGrant() throws IOException {
    Files.createSymbolicLink(root.resolve("out/folder"), Path.of("../other"));
    Files.createSymbolicLink(root.resolve("out/dangling"), root.resolve("other/new"));
    for (String path :
        new String[] {
          "out/../other/file", "out/folder/file", "out/folder/../other/file", "out/dangling"
        }) {
      assertFails(Errno.EACCES, () -> open(path, OpenFlags.READ_ONLY));
      assertFails(Errno.EACCES, () -> open(path, CREATE));
    }
    assertFalse(Files.exists(root.resolve("other/new")));
  }

  @Test
  void aGuestCannotTellWhatExistsOutsideItsGrants() {
    for (String path : new String[] {"other", "absent", "other/../in/file", "absent/../in/file"}) {
      assertFails(Errno.EACCES, () -> host.metadata().status(Path.of(path), true));
    }
  }

  @Test
  void theFoldersAboveAGrantCanBeSeenButNotListed() throws PosixException {
    assertTrue(host.metadata().status(root, true).isDirectory());
    assertFails(Errno.EEXIST, () -> host.files().createDirectory(root, 0777));
    assertFails(Errno.EACCES, () -> host.files().list(root));
  }

  @Test
  void aNewNameGivesNoNewRights() {
    Path readOnly = Path.of("in/file");
    Path added = Path.of("out/added");
    assertFails(Errno.EACCES, () -> host.files().link(readOnly, added));
    assertFails(Errno.EACCES, () -> host.files().rename(readOnly, added));
    assertFails(Errno.EACCES, () -> host.files().symbolicLink(root.resolve(readOnly), added));
    assertFails(Errno.EACCES, () -> host.files().rename(Path.of("out/file"), Path.of("in/added")));
  }

  @Test
  void aGrantsOwnPathCannotBecomeALink() throws PosixException {
    Path temporary = Path.of(host.temporaryDirectory());
    host.files().rename(Path.of("out"), temporary.resolve("moved"));
    assertFails(Errno.EACCES, () -> host.files().symbolicLink(temporary, Path.of("out")));
    assertFails(Errno.EBUSY, () -> host.files().delete(temporary));
  }

  @Test
  void theTemporaryFolderIsMadeOnUseAndRemovedHoweverDeep() throws PosixException {
    Path temporary = Path.of(host.temporaryDirectory());
    assertFalse(Files.exists(temporary));
    Path tower = temporary.resolve("tower");
    Path base = temporary.resolve("base");
    host.files().createDirectory(tower, 0777);
    for (int level = 0; level < 20; level++) {
      host.files().createDirectory(base, 0777);
      host.files().rename(tower, base.resolve("n".repeat(250)));
      host.files().rename(base, tower);
    }
    host.metadata().setMode(tower, 0, true);
    host.close();
    assertFalse(Files.exists(temporary));
  }

  @Test
  void openFilesAreLimited() throws PosixException {
    int last = 0;
    for (int i = 0; i < 4; i++) last = open("in/file", OpenFlags.READ_ONLY);
    assertFails(Errno.EMFILE, () -> open("in/file", OpenFlags.READ_ONLY));
    host.descriptors().close(last);
    assertEquals(last, open("in/file", OpenFlags.READ_ONLY));
  }

  @Test
  void bytesWrittenAreLimitedAndHolesCount() throws PosixException {
    OpenFile file = (OpenFile) host.descriptors().get(open("out/file", CREATE));
    assertEquals(60_000, file.write(ByteBuffer.allocate(60_000)));
    assertFails(Errno.EDQUOT, () -> file.write(ByteBuffer.allocate(60_000)));
    assertFails(Errno.EDQUOT, () -> file.setSize(1L << 30));
    assertEquals(60_000, file.size());
  }
}
