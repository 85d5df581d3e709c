package dev.belljar.vm.host;

import static dev.belljar.vm.host.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.host.file.FileMetadata;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
    for (String folder : new String[] {"in", "out", "other", "input"})
      Files.writeString(Files.createDirectory(root.resolve(folder)).resolve("file"), folder);
    HostAccess access =
        HostAccess.builder()
            .workingDirectory(root)
            .allowRead(root.resolve("in"))
            .allowWrite(root.resolve("out"))
            .maxOpenFiles(4)
            .maxBytesWritten(200_000)
            .build();
    host = new Host(access, () -> {});
  }

  @AfterEach
  void close() {
    host.close();
  }

  private static GuestPath at(Object path) {
    return GuestPath.of(path.toString());
  }

  private int open(String path, int flags) throws PosixException {
    return host.files().open(at(path), flags, 0666);
  }

  private void link(String target, String link) throws PosixException {
    host.files().symbolicLink(CString.of(target), at(link));
  }

  @Test
  void aDenialNamesTheGrant() throws PosixException {
    assertEquals(2, host.descriptors().use(open("in/file", OpenFlags.READ_ONLY)).available());
    assertEquals(
        "Permission denied: needs --allow-read=" + root.resolve("input/file"),
        assertFails(Errno.EACCES, () -> open("input/file", OpenFlags.READ_ONLY)));
    for (int flags : new int[] {CREATE, OpenFlags.TRUNCATE, OpenFlags.CREATE})
      assertEquals(
          "Permission denied: needs --allow-write=" + root.resolve("in/file"),
          assertFails(Errno.EACCES, () -> open("in/file", flags)));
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
  void dotsNeedTheFoldersThatTheyLeave() {
    assertFails(Errno.ENOENT, () -> open("out/absent/../file", OpenFlags.READ_ONLY));
    assertFails(Errno.ENOTDIR, () -> host.files().delete(at("out/file/x/.."), false));
  }

  @Test
  void aGuestCannotTellWhatExistsOutsideItsGrants() {
    for (String path : new String[] {"other", "absent", "other/../in/file", "absent/../in/file"})
      assertFails(Errno.EACCES, () -> host.metadata().status(at(path), true));
  }

  @Test
  void theFoldersAboveAGrantCanBeSeenButNotListed() throws PosixException {
    assertTrue(host.metadata().status(at(root), true).isDirectory());
    assertFails(Errno.EEXIST, () -> host.files().createDirectory(at(root), 0777));
    assertFails(Errno.EACCES, () -> host.files().list(at(root)));
  }

  @Test
  void aNewNameGivesNoNewRights() {
    assertFails(Errno.EACCES, () -> host.files().link(at("in/file"), at("out/added")));
    assertFails(Errno.EACCES, () -> host.files().rename(at("in/file"), at("out/added")));
    assertFails(Errno.EACCES, () -> link(root.resolve("in/file").toString(), "out/added"));
    assertFails(Errno.EACCES, () -> link("../absent/secret", "out/added"));
    assertFails(Errno.EACCES, () -> host.files().rename(at("out/file"), at("in/added")));
  }

  @Test
  void anOpenFileGivesNoMoreRightsThanItsPath() throws PosixException {
    OpenFile file = (OpenFile) host.descriptors().use(open("in/file", OpenFlags.READ_ONLY));
    assertFails(Errno.EACCES, () -> host.metadata().change(file, new FileMetadata.Mode(0777)));
    int folder = open("in", OpenFlags.READ_ONLY);
    assertFails(
        Errno.EACCES, () -> host.files().delete(new GuestPath(folder, CString.of("file")), false));
    assertFails(
        Errno.EACCES,
        () -> host.files().open(new GuestPath(folder, CString.of("../other/file")), 0, 0));
  }

  @Test
  void noMoveMakesALinkLeadOutOfTheGrant() throws PosixException {
    for (String folder : List.of("out/a", "out/a/b", "out/a/b/c", "out/d"))
      host.files().createDirectory(at(folder), 0777);
    link("../../../other", "out/a/b/c/link");

    assertFails(Errno.EACCES, () -> host.files().rename(at("out/a/b/c/link"), at("out/a/b/link")));
    assertFails(Errno.EACCES, () -> host.files().link(at("out/a/b/c/link"), at("out/a/b/link")));
    assertFails(Errno.EACCES, () -> host.files().rename(at("out/a/b"), at("out/b")));
    // This one would lead out as soon as d became a link to its own folder.
    assertFails(Errno.EACCES, () -> link("d/../other", "out/link"));
    host.files().rename(at("out/a/b"), at("out/d/b"));
  }

  @Test
  void aGrantsOwnPathCannotBecomeALink() throws PosixException {
    Path temporary = Path.of(host.temporaryDirectory());
    host.files().rename(at("out"), at(temporary.resolve("moved")));
    assertFails(Errno.EACCES, () -> link(temporary.toString(), "out"));
    assertFails(Errno.EBUSY, () -> host.files().delete(at(temporary), true));
  }

  @Test
  void noGrantOnProcShowsAProcess() throws PosixException {
    long pid = ProcessHandle.current().pid();
    try (Host wide = new Host(HostAccess.builder().allowWrite(Path.of("/")).build(), () -> {})) {
      for (String path :
          List.of(
              "/proc/self/environ",
              "/proc/" + pid + "/mem",
              "/proc/thread-self/maps",
              "/proc/net/../environ",
              "/dev/fd/3"))
        assertEquals(
            "Permission denied: needs --allow-all",
            assertFails(Errno.EACCES, () -> wide.files().open(at(path), OpenFlags.READ_ONLY, 0)));
      for (String path : List.of("/proc/cpuinfo", "/proc/mounts"))
        wide.files().open(at(path), OpenFlags.READ_ONLY, 0);
    }
  }

  @Test
  void aLongPathIsRefusedBeforeItIsFollowed() {
    assertFails(Errno.ENAMETOOLONG, () -> open("out" + "/.".repeat(60_000), OpenFlags.READ_ONLY));
  }

  @Test
  void theTemporaryFolderIsMadeOnUseAndRemovedHoweverDeep() throws PosixException {
    Path temporary = Path.of(host.temporaryDirectory());
    assertFalse(Files.exists(temporary));
    Path tower = temporary.resolve("tower");
    Path base = temporary.resolve("base");
    host.files().createDirectory(at(tower), 0777);
    for (int level = 0; level < 20; level++) {
      host.files().createDirectory(at(base), 0777);
      host.files().rename(at(tower), at(base.resolve("n".repeat(250))));
      host.files().rename(at(base), at(tower));
    }
    host.metadata().change(at(tower), true, new FileMetadata.Mode(0));
    host.close();
    assertFalse(Files.exists(temporary));
  }

  @Test
  void anOpenPastTheLimitLeavesTheFileAlone() throws Exception {
    int last = 0;
    for (int i = 0; i < 4; i++) last = open("in/file", OpenFlags.READ_ONLY);
    assertFails(Errno.EMFILE, () -> open("out/file", CREATE | OpenFlags.TRUNCATE));
    assertEquals("out", Files.readString(root.resolve("out/file")));
    host.descriptors().close(last);
    assertEquals(last, open("in/file", OpenFlags.READ_ONLY));
  }

  @Test
  void bytesWrittenAreLimitedAndHolesAndAttributesCount() throws PosixException {
    OpenFile file = (OpenFile) host.descriptors().use(open("out/file", CREATE));
    file.write(new byte[150_000]);
    assertFails(Errno.EDQUOT, () -> file.write(new byte[60_000]));
    assertFails(Errno.EDQUOT, () -> file.setSize(1L << 30));
    assertFails(
        Errno.EDQUOT,
        () -> host.metadata().setAttribute(file, CString.of("user.a"), new byte[60_000]));
    file.seek(1L << 30);
    assertFails(Errno.EDQUOT, () -> file.write(new byte[1]));
    assertEquals(150_000, file.size());
  }

  @Test
  void locksAndWatchersAreLimited() throws PosixException {
    OpenFile file = (OpenFile) host.descriptors().use(open("out/file", CREATE));
    for (int i = 0; i < 64; i++) assertTrue(file.lock(2 * i, 1, false, false));
    assertFails(Errno.ENOLCK, () -> file.lock(200, 1, false, false));
    file.unlock(0, 1);
    assertTrue(file.lock(200, 1, false, false));

    int watcher = host.files().openWatcher();
    assertFails(Errno.EMFILE, host.files()::openWatcher);
    host.descriptors().close(watcher);
    assertEquals(watcher, host.files().openWatcher());
  }
}
