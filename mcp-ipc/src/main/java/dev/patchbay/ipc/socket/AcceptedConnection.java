package dev.patchbay.ipc.socket;

import dev.patchbay.api.ipc.IpcConnection;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.Map;

/**
 * An accepted socket. Its channel never blocks, so that {@link #tryWrite} is possible, and its
 * streams wait in selectors. One thread may read while another writes; its monitor guards the
 * selectors.
 */
final class AcceptedConnection implements IpcConnection {

  /** The JDK copies all that it is given to a native buffer, which it then keeps. */
  private static final int STEP = 64 << 10;

  private final SocketChannel channel;
  private final InputStream input = new Input();
  private final OutputStream output = new Output();

  /** By operation. Most connections never have to wait for a write. */
  private final Map<Integer, Selector> selectors = new HashMap<>();

  AcceptedConnection(SocketChannel channel) throws IOException {
    this.channel = channel;
    channel.configureBlocking(false);
  }

  @Override
  public InputStream input() {
    return input;
  }

  @Override
  public OutputStream output() {
    return output;
  }

  @Override
  public int tryWrite(byte[] bytes, int from, int count) throws IOException {
    return channel.write(ByteBuffer.wrap(bytes, from, Math.min(count, STEP)));
  }

  /**
   * Like a socket's own streams, it goes on through an interrupt, and keeps that for its caller.
   */
  private void await(int operation) throws IOException {
    boolean interrupted = Thread.interrupted();
    try {
      selectorFor(operation).select(ready -> {});
    } catch (ClosedSelectorException | CancelledKeyException closedMeanwhile) {
      throw new ClosedChannelException();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized Selector selectorFor(int operation) throws IOException {
    if (!channel.isOpen()) {
      throw new ClosedChannelException();
    }
    Selector selector = selectors.get(operation);
    if (selector == null) {
      selector = Selector.open();
      selectors.put(operation, selector);
      channel.register(selector, operation);
    }
    return selector;
  }

  @Override
  public synchronized void close() throws IOException {
    try (channel) {
      for (Selector selector : selectors.values()) {
        selector.close();
      }
    }
  }

  private final class Input extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int from, int count) throws IOException {
      ByteBuffer room = ByteBuffer.wrap(bytes, from, Math.min(count, STEP));
      int got = 0;
      while (got == 0 && room.hasRemaining()) {
        await(SelectionKey.OP_READ);
        got = channel.read(room);
      }
      return got;
    }

    @Override
    public void close() throws IOException {
      AcceptedConnection.this.close();
    }
  }

  private final class Output extends OutputStream {
    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
      for (int done = tryWrite(bytes, from, count); done < count; ) {
        await(SelectionKey.OP_WRITE);
        done += tryWrite(bytes, from + done, count - done);
      }
    }

    @Override
    public void close() throws IOException {
      AcceptedConnection.this.close();
    }
  }
}
