import org.jspecify.annotations.NullMarked;

/** JSON-RPC framing and MCP's vocabulary, over JSON that stays as its sender wrote it. */
@NullMarked
module dev.patchbay.protocol {
  requires static org.jspecify;

  exports dev.patchbay.protocol.http;
  exports dev.patchbay.protocol.json;
  exports dev.patchbay.protocol.mcp;
  exports dev.patchbay.protocol.rpc;
  exports dev.patchbay.protocol.stream;
}
