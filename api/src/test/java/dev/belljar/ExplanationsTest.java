package dev.belljar;

import static dev.belljar.Shops.APP;
import static dev.belljar.Shops.NEW;
import static dev.belljar.Shops.OLD;
import static dev.belljar.Shops.PLUGIN;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplanationsTest {
  private static final String IN_APP = " from " + APP + ", loader 'app'";
  private static final String IN_PLUGIN =
      Pattern.quote(" from " + PLUGIN) + ", loader 'plugin' @\\w+";

  private static Result run(String scenario, Limits.Builder limits, Path... classPath)
      throws InterruptedException {
    try (Isolate isolate = Shops.start(scenario, limits, classPath)) {
      return isolate.await();
    }
  }

  private static Explanation explain(String kind, String scenario, Path... classPath)
      throws InterruptedException {
    return only(kind, run(scenario, Limits.builder(), classPath));
  }

  private static Explanation only(String kind, Result result) {
    assertEquals(
        List.of(kind),
        result.explanations().stream().map(Explanation::kind).toList(),
        result.toString());
    assertFalse(result.stderr().contains("belljar"), result.stderr());
    return result.explanations().getFirst();
  }

  /** Each expected line is the text itself or a regular expression. */
  private static void assertFacts(Explanation explanation, String name, String... expected) {
    List<String> values =
        explanation.facts().stream()
            .filter(fact -> fact.name().equals(name))
            .map(Explanation.Fact::value)
            .toList();
    assertLinesMatch(List.of(expected), values, explanation.toString());
  }

  private static String line(String comment) {
    return Shops.line("app/Shop.java", comment);
  }

  @Test
  void theVerifierNeededAClassForAMethodThatNeverRuns() {
    Path absent = APP.resolveSibling("absent.jar");
    Settings settings = Settings.builder().classPath(APP, OLD, absent).build();
    Explanation why = only("missing-class", Guests.ENGINE.run(Program.mainClass("Sale"), settings));
    assertEquals("no loader found the class Coupon", why.summary());
    assertFacts(
        why,
        "needed by",
        "the verifier, checking the areturn in Sale.neverCalled"
            + Shops.line("app/Sale.java", "verified"));
    assertFacts(
        why,
        "asked",
        "'bootstrap'",
        "  in the JDK's modules",
        "'platform'",
        "  in the JDK's modules",
        "'app'",
        "  in " + APP,
        "  in " + OLD,
        "  in " + absent + ", which does not exist");
  }

  @Test
  void aSupertypeIsMissing() throws Exception {
    Explanation why = explain("missing-class", "supertype", APP, OLD);
    assertFacts(why, "needed by", "Shop$Voucher, to load its supertype Coupon");
    assertFacts(why, "at", "Shop.main" + line("supertype"));
    assertFacts(why, "in", "Shop" + IN_APP);
  }

  @Test
  void aLoaderWithItsOwnOrderFindsNothing() throws Exception {
    Explanation why = explain("missing-class", "forName", APP);
    assertFacts(why, "at", "Shop.main" + line("forName"));
    assertFacts(
        why,
        "asked",
        ">> the JDK's loaders >>",
        "'plugin' @\\w+, whose own loadClass .*",
        "  in " + PLUGIN);
  }

  @Test
  void aDirectCallOfLoadClassIsExplained() throws Exception {
    Explanation why = explain("missing-class", "loadClass", APP);
    assertEquals("no loader found the class org.example.Driver", why.summary());
    assertFacts(why, "at", "Shop.main" + line("loadClass"));
    assertFacts(
        why,
        "asked",
        ">> the JDK's loaders >>",
        "  in " + APP,
        "'plugin' @\\w+, whose own loadClass .*",
        "  in " + PLUGIN);
  }

  @Test
  void theBootLoaderAloneWasAsked() throws Exception {
    assertFacts(
        explain("missing-class", "bootClass", APP),
        "asked",
        "'bootstrap'",
        "  in the JDK's modules");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Class.cast", "asSubclass"})
  void aReflectiveCastIsExplained(String scenario) throws Exception {
    Explanation why = explain("failed-cast", scenario, APP);
    assertFacts(why, "at", "Shop.main" + line(scenario));
    assertFacts(why, "object", "Cart" + IN_PLUGIN);
    assertFacts(why, "cast to", "Cart" + IN_APP);
  }

  @Test
  void anExceptionFromACallCarriesItsExplanation() {
    try (Isolate isolate =
        Guests.ENGINE.open(Settings.builder().classPath(APP, OLD, NEW).build())) {
      Runnable till = isolate.instantiate(Runnable.class, "Shop$Till");
      List<Explanation> all = assertThrows(GuestException.class, till::run).explanations();
      assertEquals(List.of("missing-member"), all.stream().map(Explanation::kind).toList());
      assertFacts(all.getFirst(), "at", "Shop$Till.run" + line("call"));
      assertFacts(all.getFirst(), "shadowed", "Prices in " + NEW + ", which has it");
    }
  }

  @Test
  void whatTwoObjectsShareIsRetainedByNeither() throws Exception {
    assertFacts(
        only("out-of-memory", run("share", Limits.builder().heap(16 << 20), APP)),
        "retained",
        "1\\d\\.\\d MiB by the static fields of Shop .*",
        "[4-7]\\.\\d MiB by 1 Shop.Depot .*");
  }

  @Test
  void aRememberedFailureIsExplainedToo() throws Exception {
    assertFacts(
        explain("missing-class", "again", APP),
        "at",
        "Shop.lambda.*" + Pattern.quote(line("again")));
  }

  @Test
  void anOldJarShadowsTheMethod() throws Exception {
    Explanation why = explain("missing-member", "method", APP, OLD, NEW);
    assertEquals("the loaded Prices has no method int total(int, int)", why.summary());
    assertFacts(why, "at", "Shop.main" + line("method"));
    assertFacts(why, "loaded", "Prices from " + OLD + ", loader 'app'");
    assertFacts(why, "it has", "int total(int)");
    assertFacts(why, "shadowed", "Prices in " + NEW + ", which has it");
  }

  @Test
  void anOldJarShadowsTheFieldInAnotherThread() throws Exception {
    Explanation why = explain("missing-member", "field", APP, OLD, NEW);
    assertEquals("the loaded Prices has no field int rate", why.summary());
    assertFacts(why, "at", "Shop.lambda.*" + Pattern.quote(line("field")));
    assertFacts(why, "shadowed", "Prices in " + NEW + ", which has it");
  }

  @Test
  void aCartIsNotACart() throws Exception {
    Explanation why = explain("failed-cast", "cast", APP);
    assertFacts(why, "at", "Shop.main" + line("cast"));
    assertFacts(why, "object", "Cart" + IN_PLUGIN);
    assertFacts(why, "cast to", "Cart" + IN_APP);
    assertFacts(why, "loaders", "'bootstrap'", "  'platform'", "    'app'", "      'plugin' @\\w+");
  }

  @Test
  void twoLoadersDisagreeOnAParameter() throws Exception {
    Explanation why = explain("loader-constraint", "constraint", APP);
    assertFacts(why, "at", "Plugin.run" + Shops.line("plugin/Plugin.java", "constrained"));
    assertFacts(why, "class", "Plugin" + IN_PLUGIN, "Checkout" + IN_APP);
    assertFacts(why, "sees", "Cart" + IN_PLUGIN, "Cart" + IN_APP);
  }

  @Test
  void theFirstFailureOfAnInitializerIsToldAsPlainText() throws Exception {
    Explanation why = explain("failed-initializer", "initializer", APP);
    assertFacts(why, "class", "Shop$Config" + IN_APP);
    assertFacts(
        why,
        "first failure",
        "java.lang.NumberFormatException: For input string: \"\\u001b[2J\\u000aeighty\"");
    assertFacts(
        why, "at", ">> parsing >>", "Shop$Config.<clinit>" + line("initialiser"), ">> callers >>");
  }

  @Test
  void anErrorThatWasCaughtIsNotExplained() throws Exception {
    Result result = run("caught", Limits.builder(), APP, OLD);
    assertInstanceOf(Outcome.Threw.class, result.outcome());
    assertEquals(List.of(), result.explanations());
  }

  @Test
  void aStaticListFillsTheHeap() throws Exception {
    Explanation why = only("out-of-memory", run("hoard", Limits.builder().heap(16 << 20), APP));
    assertFacts(
        why,
        "retained",
        "1\\d\\.\\d MiB by the static fields of " + Pattern.quote("Shop" + IN_APP),
        "1\\d\\.\\d MiB by 1\\d{4} " + Pattern.quote("Shop$Order" + IN_APP));
    assertFacts(
        why,
        "path",
        "a class that is never unloaded -> class Shop",
        "  static ORDERS -> java.util.ArrayList",
        "  .elementData -> java.lang.Object[]",
        "  [0] -> Shop$Order",
        "  .receipt -> byte[]");
  }

  @Test
  void aLocalListFillsTheHeap() throws Exception {
    Explanation why =
        only("out-of-memory", run("hoardLocally", Limits.builder().heap(16 << 20), APP));
    assertFacts(
        why,
        "path",
        "a frame of thread \"main\", Shop.main" + line("hoardLocally") + " -> java.util.ArrayList",
        ">> inside the list >>");
  }

  @Test
  void leakedLoadersFillMetaspace() throws Exception {
    Explanation why =
        only("out-of-memory", run("redeploy", Limits.builder().classMetadata(1 << 20), APP));
    assertFacts(
        why,
        "path",
        "the live thread \"main\" -> java.lang.Thread",
        "  .threadLocals -> .*",
        ">> the map >>",
        "  .value -> Plugin",
        "  its class -> class Plugin",
        "  .classLoader -> loader 'plugin' @\\w+");
  }

  @Test
  void aLimitShowsTheStack() throws Exception {
    Explanation why = only("stacks", run("flood", Limits.builder().output(100), APP));
    assertFacts(why, "thread", "\"main\" runnable");
    assertFacts(why, "at", ">> printing >>", "Shop.main" + line("flood"));
  }

  @Test
  void aMonitorAndALockDeadlock() throws Exception {
    Explanation why = deadlockIn("locks");
    assertFacts(
        why,
        "thread",
        "\"main\" waits for the monitor of a java.util.ArrayList, held by \"clerk\"",
        "\"clerk\" waits for a java.util.concurrent.locks.ReentrantLock$NonfairSync, held by \"main\"");
    assertTrue(why.toString().contains(line("locks")), why.toString());
  }

  @Test
  void twoInitializersDeadlock() throws Exception {
    assertFacts(
        deadlockIn("henAndEgg"),
        "thread",
        "\"main\" waits for the initialisation of Shop$Hen, held by \"hen\"",
        "\"hen\" waits for the initialisation of Shop$Egg, held by \"main\"");
  }

  private static Explanation deadlockIn(String scenario) throws InterruptedException {
    try (Isolate isolate = Shops.start(scenario, Limits.builder(), APP)) {
      while (!isolate.inspector().threads().contains("deadlock")) Thread.sleep(10);
      isolate.kill();
      List<Explanation> all = isolate.await().explanations();
      assertEquals(List.of("deadlock", "stacks"), all.stream().map(Explanation::kind).toList());
      return all.getFirst();
    }
  }
}
