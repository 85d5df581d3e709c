// flags: -Djava.awt.headless=true
import java.awt.Color;
import java.awt.Font;
import java.awt.Frame;
import java.awt.Rectangle;
import java.awt.geom.AffineTransform;
import java.awt.geom.Area;
import java.beans.Introspector;
import java.util.concurrent.Callable;

/** The parts of java.desktop that libraries use on servers: geometry, colours and beans. */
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
  }

  static void show(Callable<?> action) {
    try {
      System.out.println(action.call());
    } catch (Exception e) {
      System.out.println(e.getClass());
    }
  }
}
