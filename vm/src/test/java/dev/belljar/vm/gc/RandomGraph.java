package dev.belljar.vm.gc;

import static dev.belljar.vm.gc.Harness.CLASSES;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import dev.belljar.vm.memory.Status;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Makes the same random changes to a graph of guest objects and to a model of it on the host. */
final class RandomGraph {
  /** The root of a long array, on which objects last until they are old. */
  private static final int SHELF = Harness.ROOTS - 1;

  private static final int SHELF_LENGTH = 1500;

  private final SplittableRandom random;
  private final Node[] model = new Node[Harness.ROOTS];
  private Harness harness;
  private Harness.Actor actor;
  private Memory memory;

  private static final class Node {
    VmClass type;
    int hash;
    int[] offsets = {};
    Node[] targets;
    byte[] bytes = {};
  }

  RandomGraph(Harness harness, long seed) {
    random = new SplittableRandom(seed);
    this.harness = harness;
    actor = harness.enter();
    memory = harness.memory;
    allocate(SHELF, CLASSES.objectArray, SHELF_LENGTH);
  }

  /** Goes on in a heap that was restored from the present one. */
  void moveTo(Harness restored) {
    int[] roots = actor.roots;
    harness = restored;
    actor = restored.enter();
    memory = restored.memory;
    System.arraycopy(roots, 0, actor.roots, 0, roots.length);
  }

  void mutate(int steps) {
    for (int step = 0; step < steps; step++) {
      int a = random.nextInt(SHELF);
      int b = random.nextInt(SHELF);
      int choice = random.nextInt(1200);
      if (choice == 0 && random.nextInt(4) == 0) {
        harness.collect(true);
      } else if (choice >= 1000) {
        // What is taken off the shelf is then held only by a root, or by a young object.
        if (choice < 1050) follow(SHELF, a);
        link(SHELF, b);
      } else if (choice < 400) {
        // The new object takes the old root's place, and mostly holds on to some other one.
        allocate(a);
        link(a, b);
      } else if (choice < 800) {
        link(a, b);
      } else {
        follow(a, b);
      }
    }
  }

  private void allocate(int root) {
    int length =
        random.nextInt(random.nextInt(40) != 0 ? 12 : random.nextInt(8) != 0 ? 6000 : 40_000);
    List<VmClass> types =
        List.of(
            CLASSES.pair,
            CLASSES.derived,
            CLASSES.wide,
            CLASSES.object,
            CLASSES.mirror,
            CLASSES.objectArray,
            CLASSES.byteArray);
    allocate(root, types.get(random.nextInt(random.nextBoolean() ? 2 : types.size())), length);
  }

  private void allocate(int root, VmClass type, int length) {
    Node node = new Node();
    node.type = type;
    int object;
    if (node.type == CLASSES.byteArray) {
      object = actor.newArray(node.type, length);
      node.bytes = memory.read(Layout.element(object, 0, 0), length);
      assertArrayEquals(new byte[length], node.bytes, "a new array is zeroed");
      random.nextBytes(node.bytes);
      memory.write(Layout.element(object, 0, 0), node.bytes, 0, length);
    } else if (node.type == CLASSES.objectArray) {
      object = actor.newArray(node.type, length);
      node.offsets = slots(Layout.ARRAY_ELEMENTS, length).toArray();
    } else if (node.type == CLASSES.mirror) {
      object = actor.newMirror(length);
      IntStream fields = Arrays.stream(node.type.layout().referenceOffsets());
      node.offsets = IntStream.concat(fields, slots(Layout.MIRROR_STATICS, length)).toArray();
    } else {
      object = actor.newInstance(node.type);
      node.offsets = node.type.layout().referenceOffsets();
    }
    node.targets = new Node[node.offsets.length];
    node.hash = random.nextInt(Status.MAX_PAYLOAD);
    memory.putInt(
        Layout.address(object) + Layout.STATUS, Status.with(0, Status.UNLOCKED, node.hash));
    actor.roots[root] = object;
    model[root] = node;
  }

  private static IntStream slots(int first, int count) {
    return IntStream.range(0, count).map(index -> first + index * Layout.REFERENCE_SIZE);
  }

  private void link(int from, int to) {
    Node node = model[from];
    if (node == null || node.offsets.length == 0) return;
    int index = random.nextInt(node.offsets.length);
    node.targets[index] = model[to];
    actor.putReference(Layout.address(actor.roots[from]) + node.offsets[index], actor.roots[to]);
  }

  private void follow(int from, int into) {
    Node node = model[from];
    if (node == null || node.offsets.length == 0) return;
    int index = random.nextInt(node.offsets.length);
    if (node.targets[index] == null) return;
    model[into] = node.targets[index];
    actor.roots[into] = memory.getInt(Layout.address(actor.roots[from]) + node.offsets[index]);
  }

  /** Checks that the two graphs have the same shape and content. */
  void compare() {
    Map<Node, Integer> places = new IdentityHashMap<>();
    Deque<Node> unchecked = new ArrayDeque<>();
    for (int i = 0; i < model.length; i++) match(model[i], actor.roots[i], places, unchecked);
    while (!unchecked.isEmpty()) {
      Node node = unchecked.pop();
      int object = places.get(node);
      long address = Layout.address(object);
      assertEquals(node.type.id(), memory.classId(object));
      assertEquals(node.hash, Status.payload(memory.getInt(address + Layout.STATUS)));
      assertArrayEquals(node.bytes, memory.read(Layout.element(object, 0, 0), node.bytes.length));
      for (int i = 0; i < node.offsets.length; i++) {
        match(node.targets[i], memory.getInt(address + node.offsets[i]), places, unchecked);
      }
    }
  }

  private static void match(
      Node node, int object, Map<Node, Integer> places, Deque<Node> unchecked) {
    Integer known = node == null ? Integer.valueOf(0) : places.putIfAbsent(node, object);
    if (known == null) unchecked.push(node);
    else assertEquals(known, object, "every path to an object leads to one place");
  }

  /** Overwrites a word near a root with a value that is likely to mislead a collector. */
  void scribble() {
    int root = actor.roots[random.nextInt(Harness.ROOTS)];
    long address = Layout.address(root) + random.nextInt(8) * 4L;
    int value =
        switch (random.nextInt(5)) {
          case 0 -> -1;
          case 1 -> random.nextInt();
          case 2 -> random.nextInt(40);
          default -> actor.roots[random.nextInt(Harness.ROOTS)] + random.nextInt(4);
        };
    actor.putReference(address, value);
  }
}
