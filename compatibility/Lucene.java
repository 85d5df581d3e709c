// needs: org.apache.lucene:lucene-core:10.2.1
import java.nio.file.Files;
import java.util.Arrays;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.IntPoint;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.FSDirectory;

/** Indexes, merges and searches in memory-mapped files. */
public class Lucene {

  public static void main(String[] args) throws Exception {
    try (var directory = FSDirectory.open(Files.createTempDirectory("index"))) {
      System.out.println(directory.getClass());
      try (var writer = new IndexWriter(directory, new IndexWriterConfig(new StandardAnalyzer()))) {
        for (int i = 0; i < 600; i++) {
          Document document = new Document();
          document.add(new TextField("text", "word" + i % 7 + " other" + i % 13, Field.Store.YES));
          document.add(new IntPoint("number", i));
          writer.addDocument(document);
          if (i % 200 == 0) writer.commit();
        }
        writer.forceMerge(1);
      }
      try (var reader = DirectoryReader.open(directory)) {
        var searcher = new IndexSearcher(reader);
        System.out.println(
            Arrays.toString(
                searcher.search(new TermQuery(new Term("text", "word3")), 3).scoreDocs));
        System.out.println(searcher.count(IntPoint.newRangeQuery("number", 5, 99)));
      }
    }
  }
}
