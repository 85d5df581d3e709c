package dev.belljar.vm.verifier;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Damaged and random classes get the same verdict from the parser and verifier as from HotSpot. */
class MutationTest {
  /** Larger classes take longer and find nothing more. */
  private static final int MAX_CLASS_SIZE = 6000;

  @Test
  void mutants() throws IOException {
    compareMutants(3_000);
  }

  @Test
  @Tag("long")
  void manyMutants() throws IOException {
    compareMutants(100_000);
  }

  @Test
  void randomCode() {
    compareRandomCode(5_000);
  }

  @Test
  @Tag("long")
  void muchRandomCode() {
    compareRandomCode(200_000);
  }

  private static void compareMutants(int count) throws IOException {
    List<Corpus> jars = Corpus.sampleJars();
    List<List<byte[]>> originals =
        jars.stream()
            .map(
                jar ->
                    jar.classes().values().stream()
                        .filter(bytes -> bytes.length < MAX_CLASS_SIZE)
                        .toList())
            .toList();
    Map<byte[], Boolean> isValid = new IdentityHashMap<>();
    Tally tally = new Tally();
    for (int seed = 0; tally.compared < count; seed++) {
      Random random = new Random(seed * 0x9e3779b97f4a7c15L);
      List<byte[]> classes = originals.get(seed % jars.size());
      byte[] original = classes.get(random.nextInt(classes.size()));
      Corpus jar = jars.get(seed % jars.size());
      // A mutant gets one fault. Which of two HotSpot reports depends on where its symbols happen
      // to lie.
      if (isValid.computeIfAbsent(original, _ -> isValid(jar, original))) {
        byte[] base = random.nextInt(3) == 0 ? Mutator.changeVersion(original, random) : original;
        tally.compare(
            seed,
            jar,
            base == original || isValid(jar, base) ? Mutator.mutate(base, random) : base);
      }
    }
    tally.report("mutants");
  }

  private static boolean isValid(Corpus jar, byte[] bytes) {
    return Verdict.ofHotSpot(jar, bytes).map(Verdict::isAccepted).orElse(false);
  }

  private static void compareRandomCode(int count) {
    Tally tally = new Tally();
    for (int seed = 0; seed < count; seed++) {
      tally.compare(
          seed, Corpus.NOTHING, RandomCode.generate(new Random(seed * 0x9e3779b97f4a7c15L)));
    }
    tally.report("random methods");
  }

  private static final class Tally {
    private final List<String> disagreements = new ArrayList<>();
    private final Map<String, Integer> outcomes = new TreeMap<>();
    private int compared;
    private int otherWords;
    private int otherLoads;
    private int otherOrder;

    void compare(int seed, Corpus corpus, byte[] bytes) {
      Verdict expected = Verdict.ofHotSpot(corpus, bytes).orElse(null);
      if (expected == null) {
        return;
      }
      Verdict actual = assertDoesNotThrow(() -> Verdict.ofBelljar(corpus, bytes), "seed " + seed);
      compared++;
      outcomes.merge(expected.isAccepted() ? "accepted" : expected.error(), 1, Integer::sum);
      if (!expected.error().equals(actual.error())) {
        disagreements.add(
            "\nseed " + seed + " " + corpus + "\n  HotSpot " + expected + "\n  Belljar " + actual);
      } else if (!expected.headline().equals(actual.headline())) {
        otherWords++;
      } else if (expected.isAccepted()
          && !Set.copyOf(expected.loads()).equals(Set.copyOf(actual.loads()))) {
        otherLoads++;
      } else if (expected.isAccepted() && !expected.loads().equals(actual.loads())) {
        otherOrder++;
      }
    }

    void report(String what) {
      System.out.printf(
          "%d %s: %s; %d worded differently, %d loaded other classes, %d in another order%n",
          compared, what, outcomes, otherWords, otherLoads, otherOrder);
      assertEquals(List.of(), disagreements.stream().limit(10).toList());
      // These two also hang on the order of methods, so they cannot always match.
      assertTrue(otherWords < compared / 25, "too many messages differ");
      assertTrue(otherLoads < compared / 200, "too many classes load something else");
      assertTrue(
          outcomes.get("accepted") > compared / 20
              && outcomes.get("java/lang/VerifyError") > compared / 20,
          "both outcomes must be common");
    }
  }
}
