package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.core.JsonFactory;
import dev.belljar.testing.Jdk;
import dev.belljar.testing.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExaminationTest {
  @TempDir static Path folder;

  @BeforeAll
  static void buildTheShop() throws IOException {
    for (String name : List.of("old", "new", "app")) {
      List<Object> arguments = new ArrayList<>(List.of("-cp", folder.resolve("new")));
      arguments.addAll(
          List.of(
              Repository.resolve("api/src/test/resources/explain/" + name).toFile().listFiles()));
      Path classes = folder.resolve(name);
      Jdk.compile(classes, arguments);
      if (!name.equals("app")) {
        Path pom =
            Files.createDirectories(classes.resolve("META-INF/maven/shop/prices"))
                .resolve("pom.properties");
        Files.writeString(pom, "groupId=shop\nartifactId=prices\nversion=" + name);
      }
      Jdk.tool("jar", "cf", folder.resolve(name + ".jar"), "-C", classes, ".");
    }
    Files.writeString(folder.resolve("cut.jar"), "PK");
    Files.write(
        Files.createDirectory(folder.resolve("bad")).resolve("Bad\033.class"),
        new byte[] {1, 2, 3, 4, 5, 6, 7, 8});
  }

  private static String path(String... names) {
    return Stream.of(names)
        .map(name -> folder.resolve(name).toString())
        .collect(Collectors.joining(":"));
  }

  /** Without the folder and the padding. */
  private static List<String> lines(Examination found) {
    return found
        .text()
        .replace(folder + "/", "")
        .lines()
        .map(line -> line.strip().replaceAll(" +", " "))
        .toList();
  }

  @Test
  void damageIsNamedAndTheRestIsStillChecked() {
    assertLinesMatch(
        List.of(
            "entries: 5",
            "classes: \\d+",
            "damaged:",
            "source file problem",
            "cut.jar .+",
            "bad Bad\\\\u001b.class .*magic.*",
            "versionConflicts:",
            "artifact used usedFrom shadowed shadowedIn",
            "shop:prices old old.jar new new.jar",
            "duplicates:",
            "usedFrom shadowedIn count differing example",
            "old.jar new.jar 1 1 Prices",
            "brokenReferences:",
            "source error what firstAt",
            "app.jar NoSuchMethodError Prices.total:\\(II\\)I is not in old.jar Shop.Till.run\\(Shop.java:\\d+\\)",
            "app.jar NoSuchFieldError Prices.rate:I is not in old.jar Shop.lambda.*"),
        lines(Examination.ofClassPath(path("cut.jar", "bad", "app.jar", "old.jar", "new.jar"))));
  }

  @Test
  void jsonNamesEachDuplicateAndMissingClass() throws IOException {
    String json = Examination.ofClassPath(path("app.jar", "old.jar", "old")).json();
    assertTrue(json.contains("\"duplicates\":[{\"class\":\"Prices\""), json);
    assertTrue(json.contains("\"identical\":true"), json);
    assertTrue(json.contains("\"error\":\"NoClassDefFoundError\",\"what\":\"Coupon\""), json);
  }

  @Test
  void soundLibrariesHaveNoFaults() {
    String jars =
        Stream.of(JsonFactory.class, Nullable.class)
            .map(type -> Jdk.locationOf(type).toString())
            .collect(Collectors.joining(":"));
    assertLinesMatch(
        List.of("entries: 2", "classes: \\d{3}"), lines(Examination.ofClassPath(jars)));
  }

  @Test
  void aClassShowsWhatTheVerifierSees() {
    assertLinesMatch(
        List.of(
            "class: Sale",
            ">> structure >>",
            "verification: passes",
            "verificationLoads:",
            "java.lang.RuntimeException",
            "Coupon",
            ">> layout and code >>",
            "7 4 areturn { } { 'Coupon' }",
            ">> more code >>",
            "constants:",
            ">> the pool >>"),
        lines(Examination.ofClass("Sale", path("app.jar", "new.jar"))));
    Examination alone = Examination.ofClass(path("app/Sale.class"), "");
    assertTrue(
        lines(alone).contains("verification: java.lang.NoClassDefFoundError: Coupon"),
        alone.text());
    assertFalse(alone.isClean());
  }

  @Test
  void aClassThatCannotBeLoadedIsRefused() {
    assertThrows(
        IllegalArgumentException.class, () -> Examination.ofClass("Shop$Voucher", path("app.jar")));
    assertThrows(
        IllegalArgumentException.class, () -> Examination.ofClass(path("bad/Bad\033.class"), ""));
  }
}
