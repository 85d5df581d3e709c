package dev.belljar.grading.trial;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and makes JUnit's unique ids, such as {@code [engine:e]/[class:C]/[dynamic-test:#2]}. */
final class Ids {
  static final String INVOCATION = "test-template-invocation";

  private static final Pattern NUMBERED = Pattern.compile("/\\[([a-z-]+):#(\\d{1,9})]$");

  private Ids() {}

  /** The empty id is above all. */
  static boolean isWithin(String id, String ancestor) {
    return ancestor.isEmpty() || id.equals(ancestor) || id.startsWith(ancestor + "/");
  }

  static String parent(String id) {
    return id.substring(0, Math.max(0, id.lastIndexOf('/')));
  }

  static boolean isTemplate(String id) {
    return id.startsWith("/[test-template:", parent(id).length());
  }

  /** Zero unless JUnit makes the node as it runs. */
  static int number(String id) {
    Matcher matcher = NUMBERED.matcher(id);
    return matcher.find() ? Integer.parseInt(matcher.group(2)) : 0;
  }

  /** The types that the siblings of a numbered node can have. */
  static List<String> typesBeside(String id) {
    Matcher matcher = NUMBERED.matcher(id);
    return matcher.find() && !matcher.group(1).startsWith("dynamic-")
        ? List.of(matcher.group(1))
        : List.of("dynamic-test", "dynamic-container");
  }

  static List<String> children(String parent, List<String> types, int from, int count) {
    List<String> ids = new ArrayList<>();
    for (int number = from; number < from + count; number++)
      for (String type : types) ids.add(parent + "/[" + type + ":#" + number + "]");
    return ids;
  }
}
