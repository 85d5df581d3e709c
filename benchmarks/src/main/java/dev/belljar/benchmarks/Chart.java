package dev.belljar.benchmarks;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Rectangle;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.io.IOException;
import java.io.StringWriter;
import java.text.NumberFormat;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGraphics2D;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.Axis;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.renderer.category.LineAndShapeRenderer;
import org.jfree.chart.ui.Layer;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.util.ShapeUtils;
import org.jfree.data.category.CategoryDataset;
import org.jfree.data.category.DefaultCategoryDataset;

/**
 * Draws the ratios of a table as dots on a logarithmic axis. There is no background, and every
 * colour is of middle brightness, so that light and dark pages can both show it.
 */
final class Chart {
  private record Mark(Color colour, Shape shape) {}

  private static final Color INK = new Color(0x777d86);
  private static final Color GRID = new Color(0x40777d86, true);
  private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
  private static final Mark OWN =
      new Mark(new Color(0x2f81f7), new Ellipse2D.Float(-5, -5, 10, 10));
  private static final Mark DIAMOND = new Mark(new Color(0xd9730d), ShapeUtils.createDiamond(6));
  private static final Map<String, Mark> MARKS =
      Map.of(
          Jvm.HOTSPOT_INTERPRETER.name(),
          new Mark(INK, new Rectangle(-4, -4, 8, 8)),
          Espresso.NAME,
          DIAMOND,
          GarbageCollectors.STALL,
          DIAMOND);

  private Chart() {}

  static String svg(Table table) throws IOException {
    DefaultCategoryDataset ratios = new DefaultCategoryDataset();
    List<Jvm> jvms = table.jvms();
    for (int jvm = 1; jvm < jvms.size(); jvm++) {
      for (Table.Row row : table.rows()) {
        double ratio = row.ratio(jvm);
        boolean measured = Double.isFinite(ratio) && ratio > 0;
        ratios.addValue(measured ? ratio : null, jvms.get(jvm).name(), row.name());
      }
    }
    return svg(ratios, "Multiple of " + jvms.getFirst().name() + "'s time (less is faster)");
  }

  /** Each row of the data gets a kind of dot, and each column a line. */
  static String svg(CategoryDataset ratios, String axis) throws IOException {
    JFreeChart chart = new JFreeChart(null, FONT, plot(ratios, axis), true);
    chart.setBackgroundPaint(null);
    chart.setPadding(new RectangleInsets(0, 0, 0, 16));
    chart.getLegend().setBackgroundPaint(null);
    chart.getLegend().setItemPaint(INK);
    chart.getLegend().setItemFont(FONT);
    chart.getLegend().setItemLabelPadding(new RectangleInsets(2, 4, 2, 16));
    chart.getLegend().setPosition(RectangleEdge.BOTTOM);

    Dimension size = new Dimension(760, 90 + 22 * ratios.getColumnCount());
    SVGGraphics2D canvas;
    try {
      canvas =
          new SVGGraphics2D(
              DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
    } catch (ParserConfigurationException e) {
      throw new IOException("cannot start an SVG document", e);
    }
    canvas.setSVGCanvasSize(size);
    chart.draw(canvas, new Rectangle(size));
    StringWriter text = new StringWriter();
    canvas.stream(text);
    // Batik uses Java's name for the font, which browsers do not know.
    return text.toString().replace("'Dialog'", "sans-serif");
  }

  private static CategoryPlot plot(CategoryDataset ratios, String axis) {
    DoubleSummaryStatistics extent = new DoubleSummaryStatistics();
    extent.accept(1);
    LineAndShapeRenderer dots = new LineAndShapeRenderer(false, true);
    for (int row = 0; row < ratios.getRowCount(); row++) {
      Mark mark = MARKS.getOrDefault(ratios.getRowKey(row).toString(), OWN);
      dots.setSeriesPaint(row, mark.colour());
      dots.setSeriesShape(row, mark.shape());
      for (int column = 0; column < ratios.getColumnCount(); column++)
        if (ratios.getValue(row, column) instanceof Double ratio) extent.accept(ratio);
    }

    LogAxis multiples = new LogAxis(axis);
    multiples.setBase(2);
    multiples.setTickUnit(new NumberTickUnit(1));
    multiples.setNumberFormatOverride(NumberFormat.getInstance(Locale.ROOT));
    multiples.setRange(extent.getMin() / 1.3, extent.getMax() * 1.3);

    CategoryPlot plot = new CategoryPlot(ratios, ink(new CategoryAxis()), ink(multiples), dots);
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    plot.getDomainAxis().setLowerMargin(0.01);
    plot.getDomainAxis().setUpperMargin(0.01);
    plot.getDomainAxis().setMaximumCategoryLabelWidthRatio(0.4f);
    plot.setBackgroundPaint(null);
    plot.setOutlineVisible(false);
    plot.setDomainGridlinesVisible(true);
    plot.setDomainGridlinePaint(GRID);
    plot.setRangeGridlinePaint(GRID);
    plot.setRangeGridlineStroke(new BasicStroke(1));
    plot.addRangeMarker(new ValueMarker(1, INK, new BasicStroke(2)), Layer.BACKGROUND);
    return plot;
  }

  private static <A extends Axis> A ink(A axis) {
    axis.setLabelFont(FONT);
    axis.setLabelPaint(INK);
    axis.setTickLabelFont(FONT);
    axis.setTickLabelPaint(INK);
    axis.setAxisLineVisible(false);
    axis.setTickMarksVisible(false);
    return axis;
  }
}
