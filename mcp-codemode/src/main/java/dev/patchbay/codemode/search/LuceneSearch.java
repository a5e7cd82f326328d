package dev.patchbay.codemode.search;

import dev.patchbay.api.Availability;
import dev.patchbay.api.search.SearchableTool;
import dev.patchbay.api.search.ToolSearch;
import dev.patchbay.protocol.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Ranks tools with Lucene, which is not loaded before the first search. Any thread may call it. */
public final class LuceneSearch implements ToolSearch {
  /** Clients with different profiles or projects see different lists. */
  private static final int INDEXES = 6;

  private static final int SCHEMAS = 128;

  private final Recent<List<SearchableTool>, CompletableFuture<ToolIndex>> indexes =
      new Recent<>(INDEXES);
  private final Recent<Json, ArgumentCheck> checks = new Recent<>(SCHEMAS);

  public LuceneSearch() {}

  @Override
  public String name() {
    return "lucene";
  }

  @Override
  public Availability availability() {
    return Availability.AVAILABLE;
  }

  @Override
  public List<SearchableTool> search(List<SearchableTool> tools, String query, int limit) {
    if (tools.isEmpty() || limit < 1) {
      return List.of();
    }
    List<SearchableTool> key = List.copyOf(tools);
    CompletableFuture<ToolIndex> index = indexes.get(key, LuceneSearch::build);
    try {
      return index.join().search(query, limit);
    } finally {
      if (index.isCompletedExceptionally()) {
        indexes.forget(key);
      }
    }
  }

  /**
   * On a thread of its own, since an interrupt breaks Lucene's writer and others may be waiting.
   */
  private static CompletableFuture<ToolIndex> build(List<SearchableTool> tools) {
    return CompletableFuture.supplyAsync(
        () -> new ToolIndex(tools), Thread.ofPlatform().daemon().name("tool-index")::start);
  }

  @Override
  public Optional<String> signature(SearchableTool tool) {
    return Optional.of(CompactSignature.of(tool));
  }

  @Override
  public Optional<List<String>> mistakes(SearchableTool tool, String given) {
    Json arguments = Json.parse(given);
    Json schema = Json.parse(tool.definition()).get("inputSchema");
    List<String> invalid = checks.get(schema, ArgumentCheck::new).mistakes(arguments);
    return Optional.of(invalid.isEmpty() ? Misspellings.in(schema, arguments) : invalid);
  }
}
