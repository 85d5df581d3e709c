package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.format.ClassFileParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** The Jazzer target that {@code scripts/fuzz} runs. A finding is any failure but a rejection. */
public final class ClassFileFuzzer {
  private ClassFileFuzzer() {}

  /** Writes the first inputs into a folder: small real classes of all ages, and random code. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    List<byte[]> inputs = new ArrayList<>();
    for (Corpus jar : Corpus.sampleJars()) {
      jar.classes().values().stream()
          .filter(bytes -> bytes.length > 1000 && bytes.length < 3000)
          .limit(20)
          .forEach(inputs::add);
    }
    IntStream.range(0, 200).forEach(seed -> inputs.add(RandomCode.generate(new Random(seed))));
    for (int i = 0; i < inputs.size(); i++) {
      Files.write(folder.resolve("seed-" + i), inputs.get(i));
    }
  }

  public static void fuzzerTestOneInput(byte[] bytes) {
    try {
      ClassFile file = ClassFileParser.parse(bytes, null);
      // A loader refuses these names, and with them the cycles that the stand-in would follow.
      if (!file.name().startsWith("java")
          && Corpus.fromJdk(file.name()).isEmpty()
          && !file.name().equals(file.superName())) {
        Decoding.exercise(CorpusHierarchy.verify(Corpus.NOTHING, bytes));
      }
    } catch (LinkageFailure rejection) {
      Objects.requireNonNull(rejection.getMessage());
    }
  }
}
