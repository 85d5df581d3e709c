package dev.belljar.vm.compiler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.vm.compiler.ir.BasicBlock;
import dev.belljar.vm.compiler.ir.Condition;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.ir.Loop;
import dev.belljar.vm.compiler.ir.Node;
import dev.belljar.vm.compiler.ir.Op;
import dev.belljar.vm.compiler.passes.GraphVerifier;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What each optimisation makes of a method in {@code Examples.java}. */
class GraphTest {
  /**
   * @param pass the one without which the claim is false, or null if the parser does the work
   */
  record Claim(Pass pass, String method, String text, Predicate<Graph> holds) {
    @Override
    public String toString() {
      return method + ": " + text;
    }
  }

  private static ExampleGraphs examples;
  private static ExampleGraphs metered;

  @BeforeAll
  static void profile(@TempDir Path classes) {
    examples = new ExampleGraphs(classes, false);
    metered = new ExampleGraphs(classes, true);
  }

  @AfterAll
  static void close() {
    examples.close();
    metered.close();
  }

  static List<Claim> claims() {
    return List.of(
        new Claim(
            null, "repeatedLoad", "a field is loaded once", graph -> count(graph, Op.LOAD) == 1),
        new Claim(
            null,
            "monomorphic",
            "the only receiver's method is inlined",
            graph -> count(graph, Op.CALL) == 0),
        new Claim(
            null,
            "ignoring",
            "the division has no check that throws",
            graph -> count(graph, Op.CHECK) == 0),
        new Claim(
            null,
            "staticTwice",
            "the element is checked and loaded once",
            graph -> count(graph, Op.CHECK) == 1 && count(graph, Op.LOAD_ELEMENT) == 1),
        new Claim(
            null,
            "character",
            "the string's check also serves the array",
            graph -> nodes(graph).filter(node -> node.condition == Condition.BELOW).count() == 1),
        new Claim(
            null, "aroundCopy", "the field is loaded once", graph -> count(graph, Op.LOAD) == 1),
        new Claim(
            Pass.COUNTED_LOOPS,
            "add",
            "the store is staged",
            graph -> count(graph, Op.STAGE_ELEMENT) == 1),
        new Claim(
            Pass.COUNTED_LOOPS,
            "wherePositive",
            "the conditional access has no range check",
            graph -> inInnerLoop(graph, Op.CHECK, Op.GUARD) == 0),
        new Claim(
            null,
            "otherField",
            "a store to another class's field leaves the load alone",
            graph -> count(graph, Op.LOAD) == 1),
        new Claim(
            null,
            "acrossCall",
            "the new array's element is still known after a call",
            graph ->
                count(graph, Op.CALL) == 1
                    && count(graph, Op.BOX) + count(graph, Op.NEW_ARRAY) == 0),
        new Claim(null, "sameClass", "no mirror is needed", graph -> count(graph, Op.OR_ELSE) == 0),
        new Claim(
            null,
            "fits",
            "both questions go to the cache of subtype checks",
            graph -> calls(graph, "isSubtype") == 2 && count(graph, Op.OR_ELSE) == 0),
        new Claim(
            null,
            "isCleared",
            "the referent is compared where it is, and is never loaded",
            graph -> calls(graph, "refersTo") == 1 && count(graph, Op.CALL) == 0),
        new Claim(
            Pass.SCALAR_REPLACEMENT,
            "reflected",
            "a constant Method is inlined, without an array or boxes",
            graph ->
                count(graph, Op.CALL) + count(graph, Op.NEW_ARRAY) + count(graph, Op.BOX) == 0),
        new Claim(
            Pass.SCALAR_REPLACEMENT,
            "shortLoop",
            "the loop is unrolled, and its array is not allocated",
            graph -> Loop.findAll(graph).isEmpty() && count(graph, Op.NEW_ARRAY) == 0),
        new Claim(
            Pass.SCALAR_REPLACEMENT,
            "inHandler",
            "the record that a handler reads is not allocated",
            graph -> count(graph, Op.CAUGHT) == 1 && count(graph, Op.NEW) == 0),
        new Claim(
            Pass.SCALAR_REPLACEMENT,
            "cloned",
            "neither the array nor its clone is allocated",
            graph -> count(graph, Op.NEW_ARRAY) + count(graph, Op.HOST_CALL) == 0),
        new Claim(
            null,
            "matrix",
            "a small matrix needs no call into the VM",
            graph -> calls(graph, "tryMatrix") == 1 && count(graph, Op.VM_CALL) == 0),
        new Claim(
            Pass.LOOP_CARRIED_LOADS,
            "product",
            "the sum is not loaded again",
            graph -> inInnerLoop(graph, Op.LOAD_ELEMENT) == 3),
        new Claim(
            Pass.COUNTED_LOOPS,
            "knapsack",
            "the store is staged although the loop counts down one array",
            graph -> count(graph, Op.STAGE_ELEMENT) == 1),
        new Claim(
            Pass.COUNTED_LOOPS,
            "pairs",
            "both stores are staged although the loads are narrower",
            graph -> count(graph, Op.STAGE_ELEMENT) == 2),
        new Claim(
            Pass.PHI_ELIMINATION,
            "unchangedLocal",
            "the local that stays the same has no phi",
            graph ->
                nodes(graph)
                    .noneMatch(
                        node ->
                            node.op == Op.PHI
                                && Stream.of(node.inputs)
                                    .anyMatch(input -> input.op == Op.PARAMETER))),
        new Claim(
            Pass.DEAD_CODE_ELIMINATION,
            "leaf",
            "a leaf has no stack check",
            graph -> count(graph, Op.ENTER) == 0),
        new Claim(
            Pass.SCALAR_REPLACEMENT,
            "temporary",
            "the record is not allocated",
            graph -> count(graph, Op.NEW) == 0),
        new Claim(
            Pass.ALLOCATION_MERGES,
            "accumulate",
            "the loop allocates nothing",
            graph -> inInnerLoop(graph, Op.NEW, Op.BOX) == 0),
        new Claim(
            Pass.SCALAR_REPLACEMENT,
            "keptSometimes",
            "the record is allocated only where it is kept",
            graph ->
                count(graph, Op.NEW) == 1
                    && graph.entry.nodes.stream().noneMatch(node -> node.op == Op.NEW)),
        new Claim(
            Pass.SCALAR_REPLACEMENT,
            "sameBox",
            "the box that is only compared is not allocated",
            graph -> count(graph, Op.BOX) == 0),
        new Claim(
            Pass.SCALAR_REPLACEMENT,
            "boxed",
            "the box is not allocated",
            graph -> count(graph, Op.BOX) == 0),
        new Claim(
            null,
            "countDown",
            "four levels of the recursion make one call",
            graph -> count(graph, Op.BRANCH) == 4 && count(graph, Op.CALL) == 1),
        new Claim(
            Pass.LOCK_ELISION,
            "ownLock",
            "the object is neither locked nor allocated",
            graph -> count(graph, Op.HOST_CALL) + count(graph, Op.NEW) == 0),
        new Claim(
            Pass.LOCK_ELISION,
            "nestedLocks",
            "only the outermost method locks",
            graph -> calls(graph, "tryEnter") == 1),
        new Claim(
            Pass.GUARD_FORMATION,
            "unreachedBranch",
            "the branch is a guard",
            graph -> count(graph, Op.BRANCH) == 0 && count(graph, Op.GUARD) == 1),
        new Claim(
            Pass.LOOP_INVARIANT_MOTION,
            "invariantLoad",
            "the loop loads nothing",
            graph -> inInnerLoop(graph, Op.LOAD) == 0),
        new Claim(
            Pass.COUNTED_LOOPS,
            "sum",
            "the loop has no range check",
            graph -> inInnerLoop(graph, Op.CHECK, Op.GUARD) == 0),
        new Claim(
            Pass.COUNTED_LOOPS,
            "sum",
            "the loop has no poll",
            graph -> inInnerLoop(graph, Op.POLL) == 0 && count(graph, Op.POLL) == 1),
        new Claim(
            Pass.CARD_MARK_ELIMINATION,
            "prepend",
            "the new object's card is not marked",
            graph -> nodes(graph).anyMatch(node -> node.op == Op.STORE && node.needsNoCard)));
  }

  @ParameterizedTest
  @MethodSource("claims")
  void aClaimHoldsOnlyWithItsPass(Claim claim) {
    Graph graph = examples.graph(claim.method(), Pass.ORDER);
    assertTrue(claim.holds().test(graph), graph::toString);
    assertNotNull(Pipeline.emit(graph));
    if (claim.pass() == null) return;
    Graph without =
        examples.graph(
            claim.method(), Pass.ORDER.stream().filter(pass -> pass != claim.pass()).toList());
    assertFalse(claim.holds().test(without), without::toString);
  }

  @ParameterizedTest
  @EnumSource
  void eachPassHasAClaim(Pass pass) {
    assertTrue(claims().stream().anyMatch(claim -> claim.pass() == pass));
  }

  @Test
  void aCountedLoopTestsAndStoresItsFuelOnlyBetweenStrips() {
    Graph graph = metered.graph("sum", Pass.ORDER);
    assertNotNull(Pipeline.emit(graph));
    assertEquals(1, calls(graph, "suffices"), graph::toString);
    assertEquals(0, inInnerLoop(graph, Op.GUARD, Op.HOST_CALL), graph::toString);
  }

  @Test
  void inlinedCallsShareOneTestAndOnePayment() {
    Graph graph = metered.graph("ownLock", Pass.ORDER);
    assertNotNull(Pipeline.emit(graph));
    assertEquals(1, calls(graph, "suffices"), graph::toString);
    assertEquals(1, calls(graph, "pay") + calls(graph, "setFuel"), graph::toString);
  }

  @Test
  void meteredCodeKeepsItsVectorsAndIntrinsics() {
    assertEquals(1, count(metered.graph("add", Pass.ORDER), Op.STAGE_ELEMENT));
    assertEquals(0, count(metered.graph("character", Pass.ORDER), Op.CALL));
    assertEquals(0, count(metered.graph("boxed", Pass.ORDER), Op.BOX));
  }

  @Test
  void aSmallBudgetStillInlinesHandlesButNoOtherMethods() {
    Graph handle = examples.graph("throughHandle", Pass.ORDER, 12);
    assertEquals(0, count(handle, Op.CALL), handle::toString);
    assertNotEquals(0, count(examples.graph("ownLock", Pass.ORDER, 2), Op.CALL));
  }

  @Test
  void theVerifierNamesAValueThatIsUsedBeforeItsDefinition() {
    Graph graph = examples.graph("leaf", Pass.ORDER);
    List<Node> nodes = graph.entry.nodes;
    Collections.swap(nodes, 0, nodes.size() - 2);
    String message =
        assertThrows(IllegalStateException.class, () -> GraphVerifier.verify(graph, "a swap"))
            .getMessage();
    assertTrue(
        message.matches("(?s)after a swap, v\\d+ = PARAMETER.* is used where it is not defined.*"),
        message);
  }

  @Test
  void theVerifierNamesAPhiThatLacksAnInput() {
    Graph graph = examples.graph("sum", Pass.ORDER);
    Node phi = nodes(graph).filter(node -> node.op == Op.PHI).findFirst().orElseThrow();
    phi.inputs = new Node[] {phi.inputs[0]};
    assertThrows(IllegalStateException.class, () -> GraphVerifier.verify(graph, "a cut"));
  }

  private static Stream<Node> nodes(Graph graph) {
    return nodes(graph.blocks());
  }

  private static Stream<Node> nodes(List<BasicBlock> blocks) {
    return blocks.stream()
        .flatMap(block -> Stream.concat(block.phis.stream(), block.nodes.stream()));
  }

  private static long count(Graph graph, Op op) {
    return nodes(graph).filter(node -> node.op == op).count();
  }

  private static long calls(Graph graph, String name) {
    return nodes(graph)
        .filter(node -> node.subject instanceof HostMethod method && method.name().equals(name))
        .count();
  }

  private static long inInnerLoop(Graph graph, Op... ops) {
    return nodes(Loop.findAll(graph).getLast().members(graph))
        .filter(node -> List.of(ops).contains(node.op))
        .count();
  }
}
