package dev.belljar.grading.guest;

/**
 * A test, or a container of tests.
 *
 * @param id JUnit's unique id, which starts with that of the parent
 * @param name that of the method, with the numbers of an invocation; empty for a class
 * @param isOrdered whether it is a class whose tests depend on their order
 */
public record Node(
    String id,
    String className,
    String name,
    String displayName,
    boolean isTest,
    boolean isOrdered) {}
