package dev.belljar.vm.snapshot;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.guest.JdkStatics;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Keeps the descendants of a snapshot from drawing the same random numbers. */
final class Seeds {
  private static final int SECURE_SEED_LENGTH = 32;

  /** The classes whose {@code defaultGen} seeds their instances. */
  private static final List<String> GENERATORS =
      List.of(
          "java/util/SplittableRandom",
          "jdk/internal/random/L32X64MixRandom",
          "jdk/internal/random/L64X128MixRandom",
          "jdk/internal/random/L64X128StarStarRandom",
          "jdk/internal/random/L64X256MixRandom",
          "jdk/internal/random/L64X1024MixRandom",
          "jdk/internal/random/L128X128MixRandom",
          "jdk/internal/random/L128X256MixRandom",
          "jdk/internal/random/L128X1024MixRandom",
          "jdk/internal/random/Xoroshiro128PlusPlus",
          "jdk/internal/random/Xoshiro256PlusPlus");

  private Seeds() {}

  /** Drops the generators that the JDK makes again when it needs them. */
  static void forget(GuestThread thread) {
    JdkStatics.clear(thread, "java/util/Collections", "r");
    Handle main = thread.handle(thread.threadObject);
    main.put("threadLocalRandomProbe", 0);
    main.put("threadLocalRandomSecondarySeed", 0);
  }

  /** See {@link Anchors#seeds}. The heap must be frozen. */
  static @Ref int[] find(GuestThread thread) {
    List<Handle> seeds = new ArrayList<>();
    seeds.add(JdkStatics.object(thread, "java/util/concurrent/ThreadLocalRandom", "seeder"));
    for (String name : GENERATORS) seeds.add(JdkStatics.object(thread, name, "defaultGen"));
    for (String name : List.of("java/lang/Math", "java/lang/StrictMath")) {
      Handle random =
          JdkStatics.object(thread, name + "$RandomNumberGeneratorHolder", "randomNumberGenerator");
      if (!random.isNull()) seeds.add(random.getObject("seed"));
    }
    return seeds.stream().filter(seed -> !seed.isNull()).mapToInt(Handle::ref).toArray();
  }

  /** The heap must be frozen. */
  static @Ref int[] findSecure(GuestThread thread) {
    String name = "java/security/SecureRandom";
    if (!JdkStatics.isInitialized(thread, name)) return new int[0];
    VmClass secure = thread.jdkClass(name);
    List<Integer> found = new ArrayList<>();
    thread
        .isolate()
        .heap()
        .forEachObject(
            object -> {
              if (thread.classOf(object).isSubtypeOf(secure)) found.add(object);
            });
    return found.stream().mapToInt(Integer::intValue).toArray();
  }

  static void renew(GuestThread thread, Anchors anchors) {
    for (int seed : anchors.seeds()) thread.handle(seed).put("value", thread.isolate().entropy());
    for (int random : anchors.secureRandoms()) {
      ByteBuffer drawn = ByteBuffer.allocate(SECURE_SEED_LENGTH);
      while (drawn.hasRemaining()) drawn.putLong(thread.isolate().entropy());
      byte[] seed = drawn.array();
      thread.handle(random).call("setSeed", "([B)V", thread.handle(Allocation.bytes(thread, seed)));
    }
  }
}
