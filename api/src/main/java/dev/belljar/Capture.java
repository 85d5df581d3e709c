package dev.belljar;

import dev.belljar.vm.host.HostAccess;
import java.io.ByteArrayOutputStream;

/** What an isolate writes to the streams that its settings leave unset. */
record Capture(ByteArrayOutputStream stdout, ByteArrayOutputStream stderr) {
  Capture() {
    this(new ByteArrayOutputStream(), new ByteArrayOutputStream());
  }

  HostAccess accessFor(Settings settings) {
    return settings.access(stdout, stderr);
  }
}
