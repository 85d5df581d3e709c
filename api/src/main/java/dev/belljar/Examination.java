package dev.belljar;

import dev.belljar.internal.files.ClassPaths;
import dev.belljar.internal.inspect.ClassPathCheck;
import dev.belljar.internal.inspect.TreeWriter;
import dev.belljar.vm.inspect.ClassReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What can be told of a class or a class path without running anything, as {@code belljar inspect}
 * shows it. A class path is written as for {@code java -cp}, wildcards included.
 */
public final class Examination {
  private final Record whole;
  private final Record brief;
  private final boolean isClean;

  private Examination(Record whole, Record brief, boolean isClean) {
    this.whole = whole;
    this.brief = brief;
    this.isClean = isClean;
  }

  /** {@return a class path's damaged files, conflicts, duplicates and broken references} */
  public static Examination ofClassPath(String classPath) {
    ClassPathCheck.Findings findings = new ClassPathCheck(entriesOf(classPath)).findings();
    return new Examination(findings, findings.byPair(), findings.hasNoFault());
  }

  /**
   * {@return a class's structure, layout and constants, and its code with the verifier's frames}
   *
   * @param name a binary name, or the path of a file that ends in {@code .class}
   * @param classPath empty for none but the JDK
   * @throws IllegalArgumentException if the class or a supertype cannot be loaded
   */
  public static Examination ofClass(String name, String classPath) {
    boolean isFile = name.endsWith(".class");
    List<String> entries = new ArrayList<>(entriesOf(classPath));
    if (isFile) entries.addFirst(name);
    ClassPathCheck check = new ClassPathCheck(entries);
    ClassReport.Description found = check.describe(isFile ? check.firstClass() : name);
    return new Examination(found, found, found.verification().equals(ClassReport.PASSES));
  }

  private static List<String> entriesOf(String classPath) {
    return classPath.isEmpty() ? List.of() : ClassPaths.expand(classPath, Path.of(""));
  }

  /** {@return whether the class passes verification, or the class path has no fault} */
  public boolean isClean() {
    return isClean;
  }

  /** {@return lines for people to read, with control characters escaped} */
  public String text() {
    return TreeWriter.text(brief);
  }

  /** {@return one object on one line, which also lists each duplicate class} */
  public String json() {
    return TreeWriter.json(whole);
  }
}
