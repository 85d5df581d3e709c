import java.awt.*;
import java.awt.image.*;
import java.io.*;
import java.util.Base64;
import javax.imageio.ImageIO;

public class Painter {
  public static void main(String[] args) throws Exception {
    int size = args[0].equals("endless") ? 2000 : 20;
    BufferedImage image = new BufferedImage(size, size, BufferedImage.TYPE_INT_RGB);
    Graphics2D g = image.createGraphics();
    g.setColor(Color.ORANGE);
    g.fillOval(0, 0, 20, 20);
    switch (args[0]) {
      case "text" -> g.drawString("a", 5, 15);
      case "blur" -> new ConvolveOp(new Kernel(1, 1, new float[] {1})).filter(image, null);
      case "gray" ->
          new ColorConvertOp(java.awt.color.ColorSpace.getInstance(1003), null).filter(image, null);
      case "endless" -> {
        // One native call, which would run for most of a minute.
        int[] zigzag = new int[4_000_000];
        for (int i = 1; i < zigzag.length; i += 2) zigzag[i] = size;
        System.out.print("drawing");
        g.drawPolyline(zigzag, zigzag, zigzag.length);
      }
      default -> {
        var file = new ByteArrayOutputStream();
        ImageIO.write(image, args[0], file);
        System.out.print(Base64.getEncoder().encodeToString(file.toByteArray()));
      }
    }
  }
}
