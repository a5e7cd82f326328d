import org.jspecify.annotations.NullMarked;

/** Links an image from chosen modules and providers. */
@NullMarked
module dev.patchbay.image {
  requires dev.patchbay.api;
  requires static org.jspecify;
}
