package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.BigEndian;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.classfile.RawCode;
import dev.belljar.vm.classfile.format.ClassFileParser;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** Damages a valid class file in one seeded way, mostly where the checks are. */
final class Mutator {
  private static final int MAJOR_VERSION = 7;
  private static final int[] TELLING_BYTES = {
    0, 1, 2, 0x7f, 0x80, 0xff, '/', ';', '[', '<', '(', ')', '.', 'L', 'V', 'J'
  };

  private final Random random;
  private final byte[] bytes;
  private final ClassFile file;

  private Mutator(byte[] original, Random random) {
    this.random = random;
    this.bytes = original.clone();
    this.file = ClassFileParser.parseTrusted(original);
  }

  static byte[] mutate(byte[] original, Random random) {
    return new Mutator(original, random).mutate();
  }

  /** Another version sends the code through the other verifier, or through both. */
  static byte[] changeVersion(byte[] original, Random random) {
    byte[] bytes = original.clone();
    bytes[MAJOR_VERSION] =
        (byte) (random.nextInt(3) > 0 ? 49 + random.nextInt(2) : 44 + random.nextInt(27));
    return bytes;
  }

  private byte[] mutate() {
    List<CodeAttribute> codes =
        file.methods().stream().map(MethodInfo::code).filter(Objects::nonNull).toList();
    int choice = random.nextInt(codes.isEmpty() ? 7 : 20);
    int at = random.nextInt(bytes.length);
    switch (choice) {
      case 0 -> {
        return Arrays.copyOf(bytes, random.nextBoolean() ? at : bytes.length + 1);
      }
      case 1, 2, 3 -> damage(0, bytes.length);
      case 4, 5, 6 -> damage(new org.objectweb.asm.ClassReader(file.bytes()).header, bytes.length);
      default -> damageCode(codes.get(random.nextInt(codes.size())), choice);
    }
    return bytes;
  }

  private void damageCode(CodeAttribute code, int choice) {
    int start = find(code.code());
    int end = start + code.code().length;
    byte[] stackMap = code.stackMapTable();
    if (choice == 7) {
      damage(start - 8, start - 4); // max_stack and max_locals
    } else if (choice <= 9 && !code.handlers().isEmpty()) {
      damage(end + 2, end + 2 + 8 * code.handlers().size());
    } else if (choice <= 12 && stackMap != null) {
      damage(find(stackMap), find(stackMap) + stackMap.length);
    } else if (choice <= 15) {
      replaceOpcode(new RawCode(code.code()), start);
    } else {
      damage(start, end);
    }
  }

  /** Keeps the length, so that the fault is one of types and not of layout. */
  private void replaceOpcode(RawCode code, int start) {
    int bci = 0;
    for (int limit = random.nextInt(code.size()); bci + code.length(bci) <= limit; ) {
      bci += code.length(bci);
    }
    byte[] replacement = Arrays.copyOfRange(bytes, start + bci, start + bci + code.length(bci));
    for (int tries = 0; tries < 100; tries++) {
      replacement[0] = (byte) random.nextInt(202);
      if (new RawCode(replacement).length(0) == replacement.length) {
        break;
      }
    }
    bytes[start + bci] = replacement[0];
  }

  private void damage(int start, int end) {
    int at = random.nextInt(start, end);
    bytes[at] =
        (byte)
            switch (random.nextInt(4)) {
              case 0 -> random.nextInt(256);
              case 1 -> bytes[at] ^ 1 << random.nextInt(8);
              case 2 -> bytes[at] + random.nextInt(-3, 4);
              default -> TELLING_BYTES[random.nextInt(TELLING_BYTES.length)];
            };
  }

  /** Finds the bytes of some code or stack map by the length that precedes them. */
  private int find(byte[] part) {
    byte[] whole = file.bytes();
    return IntStream.rangeClosed(8, whole.length - part.length)
        .filter(
            at ->
                BigEndian.s4(whole, at - 4) == part.length
                    && Arrays.equals(whole, at, at + part.length, part, 0, part.length))
        .findFirst()
        .orElseThrow();
  }
}
