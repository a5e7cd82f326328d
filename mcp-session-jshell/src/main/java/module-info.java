import org.jspecify.annotations.NullMarked;

/** A JShell prompt as a live session. */
@NullMarked
module dev.patchbay.session.jshell {
  requires dev.patchbay.session;
  requires static org.jspecify;
}
