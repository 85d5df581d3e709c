package dev.belljar.internal.report;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.belljar.vm.recording.Recorder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts a recording and the page's own files together into one page that needs no network. */
public final class ReportPage {
  private static final String CHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";
  private static final Pattern SLOT = Pattern.compile("/\\* include (\\S+) \\*/");

  private ReportPage() {}

  /** The recorded isolate must be closed. */
  public static void write(Recorder recorder, String version, OutputStream out) throws IOException {
    // Without a "<", no name can end the element that holds the data.
    String json = JSON.std.asString(new ReportData(recorder).page(version)).replace("<", "\\u003c");
    String template = new String(resource("page.html"), StandardCharsets.UTF_8);
    int copied = 0;
    for (Matcher slot = SLOT.matcher(template); slot.find(); copied = slot.end()) {
      out.write(template.substring(copied, slot.start()).getBytes(StandardCharsets.UTF_8));
      out.write(
          switch (Objects.requireNonNull(slot.group(1))) {
            case "data" -> json.getBytes(StandardCharsets.UTF_8);
            case "charts" -> resource(CHARTS);
            case String file -> resource(file);
          });
    }
    out.write(template.substring(copied).getBytes(StandardCharsets.UTF_8));
  }

  private static byte[] resource(String name) throws IOException {
    try (InputStream in = ReportPage.class.getResourceAsStream(name)) {
      return Objects.requireNonNull(in, name).readAllBytes();
    }
  }
}
