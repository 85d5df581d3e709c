// jars: lucene
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.IntPoint;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;

/** Indexes texts with Lucene, and searches them. */
public class Search {
  static final int SEED = 0;

  static String word(Random random) {
    return "w" + Integer.toString(random.nextInt(1 + random.nextInt(3000)), 36);
  }

  public static void main(String[] args) throws Exception {
    Random random = new Random(SEED);
    ByteBuffersDirectory index = new ByteBuffersDirectory();
    try (IndexWriter writer =
        new IndexWriter(index, new IndexWriterConfig(new StandardAnalyzer()))) {
      for (int i = 0; i < 2500; i++) {
        Document document = new Document();
        document.add(
            new TextField(
                "body",
                IntStream.range(0, 60).mapToObj(_ -> word(random)).collect(Collectors.joining(" ")),
                Field.Store.YES));
        document.add(new IntPoint("year", 1900 + random.nextInt(120)));
        writer.addDocument(document);
      }
    }
    long sum = 0;
    try (DirectoryReader reader = DirectoryReader.open(index)) {
      IndexSearcher searcher = new IndexSearcher(reader);
      for (int i = 0; i < 100; i++) {
        BooleanQuery query =
            new BooleanQuery.Builder()
                .add(new PhraseQuery(3, "body", word(random), word(random)), Occur.SHOULD)
                .add(new PrefixQuery(new Term("body", word(random))), Occur.SHOULD)
                .add(IntPoint.newRangeQuery("year", 1920, 1990), Occur.FILTER)
                .build();
        for (ScoreDoc hit : searcher.search(query, 5).scoreDocs)
          sum = sum * 31 + searcher.storedFields().document(hit.doc).get("body").length();
      }
    }
    System.out.println(sum);
  }
}
