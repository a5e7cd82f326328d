/** A registry of MCP servers that many may change at once. */
module example.atomicregistry {
  requires dev.patchbay.persist;
}
