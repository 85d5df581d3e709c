package dev.belljar.cli.options;

import dev.belljar.Grants;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** The {@code --allow-} options of {@code run}, {@code batch} and {@code serve}. */
public enum GrantOption {
  READ("--allow-read", "PATH", "Read a file, or a folder and all below it."),
  WRITE("--allow-write", "PATH", "Read and change it."),
  NET("--allow-net", "HOST:PORT", "Connect to or listen on an address; either part may be *."),
  ENV("--allow-env", "NAME", "See one environment variable, or all."),
  RUN("--allow-run", "PROGRAM", "Start one program, or any."),
  ALL("--allow-all", "", "Do whatever java could.");

  private static final String ANY = "*";

  private final String option;
  private final String form;
  private final String description;

  GrantOption(String option, String form, String description) {
    this.option = option;
    this.form = form;
    this.description = description;
  }

  /** Null if there is no such option. */
  public static @Nullable GrantOption named(String option) {
    for (GrantOption each : values()) if (each.option.equals(option)) return each;
    return null;
  }

  private boolean mayStandAlone() {
    return this == ENV || this == RUN || this == ALL;
  }

  /**
   * @param value what follows the equals sign, or null if there is none
   * @param directory where a relative path starts
   */
  public Grants addTo(Grants grants, @Nullable String value, Path directory) {
    String typed = value == null ? option : option + "=" + value;
    if (value == null ? !mayStandAlone() : value.isEmpty() || this == ALL)
      throw UsageException.invalid(
          typed, "expected " + option + (this == ALL ? " alone" : "=" + form));
    String what = Objects.requireNonNullElse(value, ANY);
    try {
      return switch (this) {
        case READ -> grants.allowRead(directory.resolve(what));
        case WRITE -> grants.allowWrite(directory.resolve(what));
        case NET -> grants.allowNet(what);
        case ENV -> grants.allowEnv(what);
        case RUN -> grants.allowRun(what.contains("/") ? directory.resolve(what).toString() : what);
        case ALL -> Grants.all();
      };
    } catch (IllegalArgumentException e) {
      throw UsageException.invalid(typed, e.getMessage());
    }
  }

  /** The same options for picocli, as a mixin. */
  @Command
  public static final class Mixin {
    private Grants grants = Grants.none();

    @Spec(Spec.Target.MIXEE)
    void addOptionsTo(CommandSpec command) {
      for (GrantOption each : values()) {
        command.addOption(
            OptionSpec.builder(each.option)
                .description(each.description)
                .paramLabel(each.form)
                .arity(each == ALL ? "0" : each.mayStandAlone() ? "0..1" : "1")
                .type(each == ALL ? boolean.class : String.class)
                // A value counts only behind an equals sign, or "--allow-env jobs.jsonl" would name
                // a variable.
                .preprocessor(
                    (words, _, _, info) -> {
                      grants =
                          each.addTo(
                              grants,
                              "=".equals(info.get("separator")) ? words.pop() : null,
                              Path.of(""));
                      return true;
                    })
                .build());
      }
    }

    public Grants grants() {
      return grants;
    }
  }
}
