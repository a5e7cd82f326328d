/** Reads a plugin without running any of it. */
module example.pluginresolution {
  requires dev.patchbay.plugins;
}
