package dev.belljar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Drawing in a guest that has no grants. The differential suite compares the pixels with HotSpot's.
 */
class DrawingTest {
  private static Result paint(String what, Limits.Builder limits) {
    return Guests.ENGINE.run(Program.mainClass("Painter", what), Guests.programs(limits).build());
  }

  @Test
  void aPictureIsSavedAsPng() throws IOException {
    Result result = paint("png", Limits.builder());
    assertEquals(new Outcome.Exited(0), result.outcome(), result.stderr());
    BufferedImage image =
        ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(result.stdout())));
    assertEquals(Color.ORANGE.getRGB(), image.getRGB(10, 10));
    assertEquals(Color.BLACK.getRGB(), image.getRGB(0, 0));
  }

  @ParameterizedTest
  @CsvSource({
    "text, libfontmanager",
    "jpeg, libjavajpeg",
    "gray, liblcms",
    "blur, ImagingLib.convolveBI"
  })
  void whatNeedsNativeCodeNamesIt(String what, String library) {
    String error = paint(what, Limits.builder()).stderr().lines().findFirst().orElse("");
    assertTrue(error.contains("UnsatisfiedLinkError") && error.contains(library), error);
  }

  @Test
  void aLimitEndsALongDrawing() {
    Result result = paint("endless", Limits.builder().heap(128 << 20).cpu(Duration.ofSeconds(2)));
    assertEquals("drawing", result.stdout());
    assertTrue(result.usage().cpuTime().toSeconds() < 4, result.usage().toString());
    assertNotEquals(new Outcome.Exited(0), result.outcome());
  }
}
