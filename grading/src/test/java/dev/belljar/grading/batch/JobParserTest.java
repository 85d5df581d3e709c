package dev.belljar.grading.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belljar.Limits;
import dev.belljar.grading.job.Job;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobParserTest {
  private static JobParser parserOf(String json) {
    return parserOf(new JobText(1, json.replace('\'', '"'), false));
  }

  private static JobParser parserOf(JobText text) {
    return new JobParser(text, Path.of(""));
  }

  @Test
  void readsEveryField() {
    Job job =
        parserOf(
                "{'classpath':['.'],'main':'a.B','args':['x',''],'stdin':'\\u00e9','maxHeap':'64 MB','maxDirectMemory':'1KiB','maxOpenFiles':9,'maxBytesWritten':7,'maxCpu':'300MS','maxTime':'2S','maxThreads':3,'maxOutput':100,'source':null,'collector':'CMS','pauseGoal':'50ms','options':['-XX:ConcGCThreads=2']}")
            .parse();
    assertEquals(List.of("a.B", List.of("x", "")), List.of(job.main(), job.arguments()));
    Limits limits = job.settings().limits();
    assertEquals(
        List.of(1024L, 9, 7L),
        List.of(limits.directMemory(), limits.openFiles(), limits.bytesWritten()));
    assertEquals(
        List.of(64L << 20, Duration.ofMillis(300), Duration.ofSeconds(2), 3, 100L),
        List.of(limits.heap(), limits.cpu(), limits.time(), limits.threads(), limits.output()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          'maxCPU':'1s'               | field 'maxCPU': unknown
          'maxCpu':300                | field 'maxCpu': expected a positive time
          'maxHeap':'64 MM'           | field 'maxHeap': expected a size
          'collect':['a/../../b']     | field 'collect': 'a/../../b' leads out
          'files':{'/a':'.'}          | field 'files': '/a' leads out
          'stdoutFile':'no/such'      | field 'stdoutFile': there is no folder
          'env':{'a':[1]}             | field 'env': expected an object of strings
          'interactor':{'maxCpu':1}   | field 'interactor': field 'maxCpu'
          'maxHeap':'1k'              | field 'maxHeap': The limit 'heap' must be at least
          'maxThreads':0              | field 'maxThreads': expected a whole number
          'collector':'zgc'           | field 'collector': expected serial, parnew, parallel, cms or g1
          'pauseGoal':50              | field 'pauseGoal': expected a positive time
          'args':'x'                  | field 'args': expected a list of strings
          'args':['x',[1,{'a':2}],3]  | field 'args': expected a list of strings
          'stdin':{'id':8}            | field 'stdin': expected a string
          'classpath':['no/such.jar'] | field 'classpath': there is no file or folder no/such.jar
          'classpath':['a\\u0000']    | field 'classpath'
          'source':'No.java'          | field 'source': cannot read the file No.java
          'options':['-Xlog:gc:file'] | field 'options': expected -D
          'main':'Main'               | field 'classpath'
          'stdin':''                  | either the field 'main' or the field 'source'
          """)
  void aBadFieldIsNamedAndTheIdStillFound(String field, String message) {
    JobParser parser = parserOf("{" + field + ",'id':'mine'}");
    String actual = assertThrows(IllegalArgumentException.class, parser::parse).getMessage();
    assertTrue(actual.contains(message), actual);
    assertEquals("mine", parser.id());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          hello                 | not valid JSON at column
          {'id':1               | not valid JSON at column 8
          {'args':['x',1        | field 'args'
          {'id':1,'id':2}       | Duplicate field 'id'
          [{'id':1}]            | expected a JSON object
          {'id':1} {'id':2}     | a line of its own
          """)
  void whatIsNoJobIsRefused(String line, String message) {
    String actual =
        assertThrows(IllegalArgumentException.class, parserOf(line)::parse).getMessage();
    assertTrue(actual.contains(message), actual);
  }

  /** A bar stands for the end of a line. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          {|'a':[|1|],||'b':|{}|}|{}        ; 1 {|'a':[|1|],||'b':|{}|} 9 {}
          [{'a':'}\\''}, {'b':2}]|{}        ; 1 {'a':'}\\''} 1 {'b':2} 2 {}
          [|{|'a':1|},|{}|]                 ; 2 {|'a':1|} 5 {}
          {'a':1|{'b':2,|{'c':3} x|junk     ; 1 {'a':1 2 {'b':2, 3 {'c':3} x 4 junk
          """)
  void jobsAreFoundInPrettyTextAndArraysAndBehindBrokenOnes(String text, String expected)
      throws IOException {
    byte[] bytes = text.replace('\'', '"').replace("|", "\r\n").getBytes(UTF_8);
    JobTexts texts = new JobTexts(new ByteArrayInputStream(bytes));
    StringBuilder found = new StringBuilder();
    for (JobText job = texts.next(); job != null; job = texts.next())
      found.append(job.number()).append(' ').append(job.text()).append(' ');
    assertEquals(expected, found.toString().strip().replace('"', '\'').replace('\n', '|'));
  }

  @Test
  void linesKeepTheirNumbersAmongBlankAndOverlongOnes() throws IOException {
    String text =
        "\uFEFF{\"id\":1}\r\n\r\n  \n" + "x".repeat(Lines.MAX_LENGTH + 1) + "\n" + "y".repeat(5000);
    Lines lines = new Lines(new ByteArrayInputStream(text.getBytes(UTF_8)));
    JobParser first = parserOf(lines.next());
    assertThrows(IllegalArgumentException.class, first::parse);
    assertEquals(BigDecimal.ONE, first.id());
    JobText overlong = lines.next();
    assertEquals(4, overlong.number());
    assertEquals(
        "longer than 64 MiB",
        assertThrows(IllegalArgumentException.class, parserOf(overlong)::parse).getMessage());
    assertEquals(5000, lines.next().text().length());
    assertNull(lines.next());
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, \\n", "UTF-8, \\r", "UTF-16LE, \\r\\n", "UTF-16BE, \\n"})
  void aFileGivesTheSameLinesHoweverItWasSaved(Charset charset, String lineEnd) throws IOException {
    String text = String.join(lineEnd.translateEscapes(), "\uFEFF\u4e0a\u010d", "", "\uFEFFb", "");
    Lines lines = new Lines(new ByteArrayInputStream(text.getBytes(charset)));
    assertEquals(new JobText(1, "\u4e0a\u010d", false), lines.next());
    assertEquals(new JobText(3, "b", false), lines.next());
    assertNull(lines.next());
    assertNull(lines.next());
  }

  @ParameterizedTest
  @CsvSource({"windows-1252, 21", "UTF-16LE, 2"})
  void anotherEncodingIsNamedAsTheCause(Charset charset, int column) throws IOException {
    byte[] bytes = "{\"id\":1,\"stdin\":\"caf\u00e9\"}".getBytes(charset);
    JobParser parser = parserOf(new Lines(new ByteArrayInputStream(bytes)).next());
    String actual = assertThrows(IllegalArgumentException.class, parser::parse).getMessage();
    assertTrue(actual.startsWith("not UTF-8 at column " + column + ":"), actual);
  }
}
