// needs: org.apache.poi:poi:5.4.1
// needs: org.apache.pdfbox:pdfbox:3.0.5
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.poi.hssf.usermodel.HSSFFormulaEvaluator;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.DataFormatter;

/** Writes a spreadsheet and a PDF, and reads them back. */
public class Documents {
  static void spreadsheet() throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var book = new HSSFWorkbook()) {
      var row = book.createSheet("sums").createRow(0);
      row.createCell(0).setCellValue(2.5);
      row.createCell(1).setCellFormula("A1*4");
      book.write(bytes);
    }
    try (var book = new HSSFWorkbook(new ByteArrayInputStream(bytes.toByteArray()))) {
      var cell = book.getSheetAt(0).getRow(0).getCell(1);
      System.out.println(new DataFormatter().formatCellValue(cell, new HSSFFormulaEvaluator(book)));
    }
  }

  static void pdf() throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var document = new PDDocument()) {
      PDPage page = new PDPage();
      document.addPage(page);
      try (var content = new PDPageContentStream(document, page)) {
        content.beginText();
        content.setFont(new PDType1Font(Standard14Fonts.FontName.HELVETICA), 12);
        content.showText("Hello PDF");
        content.endText();
      }
      document.save(bytes);
    }
    try (var document = Loader.loadPDF(bytes.toByteArray())) {
      System.out.println(new PDFTextStripper().getText(document));
    }
  }

  public static void main(String[] args) throws Exception {
    // Keeps a dated complaint out of the output, and the font cache out of the home folder.
    System.setProperty(
        "log4j2.loggerContextFactory",
        "org.apache.logging.log4j.simple.SimpleLoggerContextFactory");
    System.setProperty("log4j2.StatusLogger.level", "OFF");
    System.setProperty("pdfbox.fontcache", System.getProperty("java.io.tmpdir"));
    spreadsheet();
    pdf();
  }
}
