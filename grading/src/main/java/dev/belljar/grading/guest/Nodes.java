package dev.belljar.grading.guest;

import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Describes the parts of JUnit's plan to the host. */
final class Nodes {
  private static final List<String> ORDERS =
      List.of(
          "org.junit.jupiter.api.TestMethodOrder",
          "org.junit.jupiter.api.TestClassOrder",
          "org.junit.FixMethodOrder");

  private Nodes() {}

  /** Leaves out the engines. */
  static List<Node> in(TestPlan plan) {
    List<Node> nodes = new ArrayList<>();
    for (TestIdentifier engine : plan.getRoots()) addChildren(plan, engine, nodes);
    return nodes;
  }

  private static void addChildren(TestPlan plan, TestIdentifier parent, List<Node> nodes) {
    for (TestIdentifier child : plan.getChildren(parent)) {
      nodes.add(of(plan, child, isOrdered(child)));
      addChildren(plan, child, nodes);
    }
  }

  static Node of(TestPlan plan, TestIdentifier part, boolean isOrdered) {
    TestIdentifier owner = part;
    while (!isClass(owner) && owner.getParentId().isPresent())
      owner = plan.getParent(owner).orElseThrow();
    return new Node(
        part.getUniqueId(),
        owner.getSource().orElse(null) instanceof ClassSource type
            ? type.getClassName()
            : owner.getDisplayName(),
        owner == part ? "" : part.getLegacyReportingName().replace("()", ""),
        part.getDisplayName(),
        part.isTest(),
        isOrdered);
  }

  private static boolean isClass(TestIdentifier part) {
    return !part.isTest() && part.getSource().orElse(null) instanceof ClassSource;
  }

  private static boolean isOrdered(TestIdentifier part) {
    if (!(part.getSource().orElse(null) instanceof ClassSource source)) return false;
    for (String order : ORDERS) {
      try {
        var annotation = Class.forName(order).asSubclass(Annotation.class);
        if (AnnotationSupport.isAnnotated(source.getJavaClass(), annotation)) return true;
      } catch (ClassNotFoundException otherJUnit) {
        // No test can have this annotation.
      }
    }
    return false;
  }
}
