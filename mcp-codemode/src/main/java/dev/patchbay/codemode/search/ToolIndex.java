package dev.patchbay.codemode.search;

import dev.patchbay.api.search.SearchableTool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.NoMergeScheduler;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/**
 * One list of tools, ready to be searched. It never changes, so any thread may search it, and it is
 * all on the heap, so nothing needs closing.
 */
final class ToolIndex {
  /** Lucene advises on JVM options that matter only to large indexes. Held, or it is forgotten. */
  private static final Logger LUCENE_LOG = Logger.getLogger("org.apache.lucene");

  private static final int MOST_QUERY = 2_000;
  private static final Pattern NOT_IN_NAME = Pattern.compile("[^\\p{L}\\p{N}]+");

  static {
    LUCENE_LOG.setLevel(Level.SEVERE);
  }

  private final List<SearchableTool> tools;
  private final Map<String, Set<Integer>> byName = new HashMap<>();
  private final IndexSearcher searcher;

  ToolIndex(List<SearchableTool> tools) {
    this.tools = tools;
    Directory directory = new ByteBuffersDirectory();
    try (Analyzer atSpaces = new WhitespaceAnalyzer()) {
      // Without merges a document's number is its tool's place in the list.
      IndexWriterConfig config =
          new IndexWriterConfig(atSpaces)
              .setMergePolicy(NoMergePolicy.INSTANCE)
              .setMergeScheduler(NoMergeScheduler.INSTANCE)
              .setUseCompoundFile(false);
      try (IndexWriter writer = new IndexWriter(directory, config)) {
        for (SearchableTool tool : tools) {
          writer.addDocument(document(tool));
        }
      }
      searcher = new IndexSearcher(DirectoryReader.open(directory));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    searcher.setSimilarity(Ranking.SIMILARITY);
    searcher.setQueryCache(null);
    for (int i = 0; i < tools.size(); i++) {
      SearchableTool tool = tools.get(i);
      String own = Part.NAME.of(tool);
      for (String name : List.of(tool.name(), own, tool.server() + own)) {
        byName.computeIfAbsent(folded(name), absent -> new TreeSet<>()).add(i);
      }
    }
  }

  private static Document document(SearchableTool tool) {
    Document document = new Document();
    Set<String> spellings = new HashSet<>();
    for (Part part : Part.values()) {
      String text = part.of(tool);
      List<String> words = new ArrayList<>(Words.of(text));
      Set<String> compounds = new LinkedHashSet<>(Words.whole(text));
      words.forEach(compounds::remove);
      words.addAll(compounds);
      spellings.addAll(words);
      document.add(field(part.name(), Words.stems(words)));
    }
    document.add(field(Vocabulary.SPELLINGS, spellings));
    document.add(field(Vocabulary.STEMS, Words.stems(List.copyOf(spellings))));
    return document;
  }

  private static Field field(String name, Collection<String> terms) {
    return new TextField(name, String.join(" ", terms), Field.Store.NO);
  }

  /** Tools that the query names come first. Of tools that fit alike, the one listed first wins. */
  List<SearchableTool> search(String query, int limit) {
    String text = Prose.cut(query, MOST_QUERY).strip();
    Set<Integer> ranked = new LinkedHashSet<>();
    try {
      Vocabulary vocabulary = new Vocabulary(searcher.getIndexReader());
      for (ScoreDoc hit :
          searcher.search(new Ranking(vocabulary).query(text), tools.size()).scoreDocs) {
        ranked.add(hit.doc);
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    Set<Integer> named = byName.getOrDefault(folded(text), Set.of());
    return Stream.of(
            named.stream().filter(i -> tools.get(i).name().equals(text)),
            ranked.stream().filter(named::contains),
            named.stream(),
            ranked.stream())
        .flatMap(places -> places)
        .distinct()
        .limit(limit)
        .map(tools::get)
        .toList();
  }

  private static String folded(String name) {
    String letters = NOT_IN_NAME.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    return letters.isEmpty() ? name : letters;
  }
}
