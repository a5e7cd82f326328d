/** An MCP hub inside a program. */
module example.embeddedhub {
  requires dev.patchbay.hub;
}
