// flags: -Djava.awt.headless=true
import java.awt.Color;
import java.awt.Font;
import java.awt.Frame;
import java.awt.Rectangle;
import java.awt.geom.AffineTransform;
import java.awt.geom.Area;
import java.awt.image.BufferedImage;
import java.beans.Introspector;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.Callable;
import javax.imageio.ImageIO;

/** The parts of java.desktop that libraries use on servers: geometry, colours, images and beans. */
public class HeadlessDesktop {
  public static void main(String[] args) {
    show(() -> Color.ORANGE.darker() + " " + new Font("Serif", Font.BOLD, 12).getSize());
    show(
        () ->
            new Area(new Rectangle(2, 3, 40, 50))
                .createTransformedArea(AffineTransform.getScaleInstance(2, 3))
                .getBounds());
    show(() -> Introspector.getBeanInfo(Rectangle.class).getPropertyDescriptors().length);
    show(() -> new Frame().getTitle());
    for (String format : new String[] {"png", "bmp"}) show(() -> roundTrip(format));
  }

  static String roundTrip(String format) throws Exception {
    BufferedImage image = new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB);
    for (int i = 0; i < 8; i++) image.setRGB(i, 7 - i, Color.HSBtoRGB(i / 8f, 1, 1));
    var bytes = new ByteArrayOutputStream();
    ImageIO.write(image, format, bytes);
    return format
        + " "
        + bytes.size()
        + " "
        + Integer.toHexString(
            ImageIO.read(new ByteArrayInputStream(bytes.toByteArray())).getRGB(3, 4));
  }

  static void show(Callable<?> action) {
    try {
      System.out.println(action.call());
    } catch (Exception e) {
      System.out.println(e.getClass());
    }
  }
}
