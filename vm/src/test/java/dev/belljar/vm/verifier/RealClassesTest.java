package dev.belljar.vm.verifier;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.classfile.LinkageFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What real compilers have written, from Java 1.1 on, passes the format checks and the verifier.
 */
class RealClassesTest {
  @Test
  void acceptsEveryClassOfTheJdkImage() throws IOException {
    int count = 0;
    for (Path module : Corpus.jdkModules()) {
      Corpus corpus = Corpus.read(module.toString(), module);
      corpus
          .classes()
          .forEach(
              (name, bytes) ->
                  assertDoesNotThrow(() -> CorpusHierarchy.verify(corpus, bytes), name));
      count += corpus.classes().size();
    }
    assertTrue(count > 20_000, "only " + count + " classes were found");
  }

  /** A class that needs an optional library must fail for want of it, on HotSpot too. */
  @ParameterizedTest
  @MethodSource("dev.belljar.vm.verifier.Corpus#sampleJars")
  void acceptsEveryClassOf(Corpus jar) {
    assertFalse(jar.classes().isEmpty());
    jar.classes()
        .forEach(
            (name, bytes) -> {
              try {
                Decoding.exercise(CorpusHierarchy.verify(jar, bytes));
              } catch (LinkageFailure failure) {
                assertEquals(
                    CorpusHierarchy.NOT_FOUND,
                    failure.errorClass(),
                    name + ": " + failure.getMessage());
                assertFalse(
                    Verdict.ofHotSpot(jar, bytes).map(Verdict::isAccepted).orElse(false), name);
              }
            });
  }

  /** Prints the figure in docs/verification.md. */
  @Test
  @Tag("long")
  void measuresThroughput() throws IOException {

    List<byte[]> classes = new ArrayList<>();
    for (Path module : Corpus.jdkModules()) {
      classes.addAll(Corpus.read(module.toString(), module).classes().values());
    }
    for (int round = 1; round <= 5; round++) {
      long start = System.nanoTime();
      classes.forEach(bytes -> assertNotNull(CorpusHierarchy.verify(Corpus.NOTHING, bytes)));
      long perSecond = classes.size() * 1_000_000_000L / (System.nanoTime() - start);
      System.out.printf(
          "Round %d: %d classes checked and verified, %d a second%n",
          round, classes.size(), perSecond);
    }
  }
}
