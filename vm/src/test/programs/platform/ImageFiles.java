// stress: 20000
import java.awt.*;
import java.awt.image.*;
import java.io.File;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** Each type of image is drawn on, saved, read back, scaled and filtered. */
public class ImageFiles {
  static BufferedImage picture(int type) {
    BufferedImage image = new BufferedImage(30, 25, type);
    Graphics2D g = image.createGraphics();
    g.fillRect(0, 0, 30, 20);
    g.setColor(Color.RED);
    g.fillOval(2, 2, 20, 15);
    g.drawLine(-2_000_000, -1_000_000, 2_000_030, 1_000_020);
    g.setColor(Color.BLUE);
    g.setStroke(new BasicStroke(3));
    g.drawLine(0, 0, 25, 22);
    g.drawOval(3, 4, 15, 15);
    g.fillPolygon(new int[] {-900_000, 15, 10}, new int[] {20, 22, 10}, 3);
    g.clipRect(5, 5, -3, 10);
    g.setStroke(new BasicStroke());
    g.fillOval(-10, 0, 40, 25);
    return image;
  }

  static int pixelsOf(Image image) {
    BufferedImage copy = new BufferedImage(30, 25, BufferedImage.TYPE_INT_ARGB);
    copy.createGraphics().drawImage(image, 0, 0, null);
    return Arrays.hashCode(copy.getRGB(0, 0, 30, 25, null, 0, 30));
  }

  public static void main(String[] args) throws Exception {
    File file = File.createTempFile("picture", null);
    for (int type = BufferedImage.TYPE_INT_RGB; type <= BufferedImage.TYPE_BYTE_INDEXED; type++) {
      BufferedImage image = picture(type);
      System.out.print(type + " " + pixelsOf(image));
      for (String format :
          type == 1 || type == 13 ? new String[] {"png", "gif", "bmp"} : new String[] {"png"})
        System.out.print(
            " " + ImageIO.write(image, format, file) + " " + pixelsOf(ImageIO.read(file)));
      System.out.println(" " + pixelsOf(image.getScaledInstance(12, 9, Image.SCALE_SMOOTH)));
    }
    file.delete();
    System.out.println(pixelsOf(new RescaleOp(0.5f, 10, null).filter(picture(1), null)));
  }
}
