import java.util.List;

/** What a plugin implements. Host and plugins each have their own copy of this file's classes. */
public interface Plugin {
  /** A record is copied. */
  record Finding(int line, String message) {}

  /** An interface crosses as a handle, so this is how a plugin calls the host. */
  interface Dictionary {
    boolean contains(String word);
  }

  List<Finding> check(List<String> lines, Dictionary dictionary);
}
