// stress: 3000
import static java.awt.RenderingHints.*;
import static java.awt.image.BufferedImage.*;

import java.awt.*;
import java.awt.geom.*;
import java.awt.image.*;
import java.util.Arrays;
import java.util.Random;

/**
 * Random drawings on each type of image must give HotSpot's very pixels. Each seed is one step,
 * with its own paint, stroke, transform, composite, clip and hints.
 */
public class Drawing {
  static final int SIZE = 48;
  static final int[] TYPES = {
    TYPE_INT_RGB,
    TYPE_INT_ARGB,
    TYPE_INT_ARGB_PRE,
    TYPE_INT_BGR,
    TYPE_3BYTE_BGR,
    TYPE_4BYTE_ABGR,
    TYPE_4BYTE_ABGR_PRE,
    TYPE_USHORT_565_RGB,
    TYPE_USHORT_555_RGB,
    TYPE_BYTE_GRAY
  };

  final Random random;
  final StringBuilder story = new StringBuilder();

  Drawing(int seed) {
    random = new Random(new Random(seed).nextLong());
  }

  int choose(String what, int choices) {
    int choice = random.nextInt(choices);
    story.append(' ').append(what).append('=').append(choice);
    return choice;
  }

  int whole() {
    return random.nextInt(-10, SIZE + 10);
  }

  float real() {
    return random.nextBoolean() ? whole() : random.nextFloat(-10, SIZE + 10);
  }

  Color colour() {
    return new Color(random.nextInt(), random.nextBoolean());
  }

  BufferedImage noise(int type, int width, int height) {
    BufferedImage image =
        new BufferedImage(width + 3, height + 2, type).getSubimage(2, 1, width, height);
    for (int y = 0; y < height; y++)
      for (int x = 0; x < width; x++) image.setRGB(x, y, colour().getRGB());
    return image;
  }

  BufferedImage sprite() {
    int choice = choose("source", TYPES.length + 1);
    return noise(
        choice < TYPES.length ? TYPES[choice] : TYPE_BYTE_INDEXED,
        random.nextInt(1, 30),
        random.nextInt(1, 30));
  }

  Shape shape() {
    return switch (choose("shape", 5)) {
      case 0 -> new Rectangle2D.Float(real(), real(), real(), real());
      case 1 -> new Ellipse2D.Float(real(), real(), real(), real());
      case 2 -> new Line2D.Float(real(), real(), real(), real());
      case 3 ->
          new Arc2D.Float(
              real(), real(), real(), real(), 9 * real(), 9 * real(), random.nextInt(3));
      default -> {
        Path2D path = new Path2D.Float(random.nextInt(2));
        for (int part = 0; part < 2; part++) {
          path.moveTo(real(), real());
          path.lineTo(real(), real());
          path.quadTo(real(), real(), real(), real());
          path.curveTo(real(), real(), real(), real(), real(), real());
          if (random.nextBoolean()) path.closePath();
        }
        yield path;
      }
    };
  }

  void configure(Graphics2D g) {
    g.setColor(colour());
    if (choose("smooth", 2) == 0) g.setRenderingHint(KEY_ANTIALIASING, VALUE_ANTIALIAS_ON);
    if (choose("pure", 4) == 0) g.setRenderingHint(KEY_STROKE_CONTROL, VALUE_STROKE_PURE);
    Object[] filters = {
      VALUE_INTERPOLATION_NEAREST_NEIGHBOR,
      VALUE_INTERPOLATION_BILINEAR,
      VALUE_INTERPOLATION_BICUBIC
    };
    g.setRenderingHint(KEY_INTERPOLATION, filters[choose("filter", 3)]);
    float[] stops = {0, 0.4f, 1};
    Color[] colours = {colour(), colour(), colour()};
    switch (choose("paint", 10)) {
      case 0 ->
          g.setPaint(
              new GradientPaint(
                  real(), real(), colour(), real(), real(), colour(), random.nextBoolean()));
      case 1 -> g.setPaint(new LinearGradientPaint(-20, real(), real(), real(), stops, colours));
      case 2 -> g.setPaint(new RadialGradientPaint(real(), real(), 30, stops, colours));
      case 3 -> g.setPaint(new TexturePaint(sprite(), new Rectangle(1, 2, 13, 17)));
      default -> {}
    }
    switch (choose("stroke", 4)) {
      case 0 ->
          g.setStroke(new BasicStroke(random.nextInt(9), random.nextInt(3), random.nextInt(3)));
      case 1 -> g.setStroke(new BasicStroke(random.nextFloat(5), 0, 1, 10, new float[] {5, 2}, 1));
      default -> {}
    }
    switch (choose("composite", 8)) {
      case 0 -> g.setComposite(AlphaComposite.SrcOver.derive(random.nextFloat()));
      case 1 -> g.setComposite(AlphaComposite.getInstance(1 + choose("rule", 12)));
      case 2 ->
          g.setComposite(AlphaComposite.getInstance(1 + choose("rule", 12), random.nextFloat()));
      case 3 -> {
        if (g.getPaint() instanceof Color) g.setXORMode(colour());
      }
      default -> {}
    }
    switch (choose("clip", 6)) {
      case 0 -> g.clipRect(whole(), whole(), whole(), whole());
      case 1 -> g.clip(new Ellipse2D.Float(3, 5, 40, 30 + real() / 4));
      default -> {}
    }
    switch (choose("transform", 6)) {
      case 0 -> g.translate(whole() / 4, whole() / 4);
      case 1 -> g.scale(random.nextDouble(0.3, 2), random.nextDouble(0.3, 2));
      case 2 -> g.rotate(random.nextDouble(7), SIZE / 2, SIZE / 2);
      default -> {}
    }
  }

  void draw(Graphics2D g) {
    int[] xs = {whole(), whole(), whole(), whole(), whole()};
    int[] ys = {whole(), whole(), whole(), whole(), whole()};
    switch (choose("step", 16)) {
      case 0 -> g.drawLine(whole(), whole(), whole(), whole());
      case 1 -> g.drawRect(whole(), whole(), whole(), whole());
      case 2 -> g.fillRect(whole(), whole(), whole(), whole());
      case 3 -> g.drawPolygon(xs, ys, xs.length);
      case 4 -> g.fillPolygon(xs, ys, xs.length);
      case 5, 6 -> g.draw(shape());
      case 7, 8 -> g.fill(shape());
      case 9 -> g.fillRoundRect(whole(), whole(), whole(), whole(), 9, 14);
      case 10 -> g.drawImage(sprite(), whole(), whole(), null);
      case 11 -> g.drawImage(sprite(), whole(), whole(), whole(), whole(), null);
      case 12 ->
          g.drawImage(
              sprite(), whole(), whole(), whole(), whole(), 1, 2, whole(), whole(), colour(), null);
      case 13 -> g.clearRect(whole(), whole(), whole(), whole());
      case 14 -> g.drawLine(whole(), whole(), whole() * 5000, whole() * 7000);
      default -> {
        g.setTransform(new AffineTransform());
        g.copyArea(5, 6, 30, 25, whole() / 6 - 4, whole() / 6 - 4);
      }
    }
  }

  int[] run() {
    BufferedImage image = noise(TYPES[choose("type", TYPES.length)], SIZE, SIZE);
    Graphics2D g = image.createGraphics();
    configure(g);
    draw(g);
    return image.getRaster().getPixels(0, 0, SIZE, SIZE, (int[]) null);
  }

  public static void main(String[] args) {
    for (int seed = 0; seed < Integer.getInteger("seeds", 150); seed++) {
      Drawing drawing = new Drawing(seed);
      int[] samples = drawing.run();
      System.out.println(seed + ":" + drawing.story + " " + Arrays.hashCode(samples));
    }
  }
}
