package example.livesession;

import dev.patchbay.session.LiveSession;
import dev.patchbay.session.Tool;
import dev.patchbay.session.ToolResult;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Offers a tool until its input ends. Try: {@code patchbay call session add_item item=milk}. */
public final class ShoppingList {
  private ShoppingList() {}

  public static void main(String[] args) throws IOException {
    // Calls arrive on other threads.
    List<String> items = new CopyOnWriteArrayList<>();
    Tool add =
        Tool.named("add_item", "Puts an item on the shopping list.")
            .required("item", Tool.Type.STRING, "What to buy.")
            .handle(
                call -> {
                  items.add(call.text("item"));
                  return ToolResult.text("added " + call.text("item"));
                });

    try (LiveSession session = LiveSession.named("shopping").tool(add).publish()) {
      System.out.println("published in slot " + session.slot());
      System.in.transferTo(OutputStream.nullOutputStream());
    }
    System.out.println("the list: " + items);
  }
}
