package dev.patchbay.api.ipc;

import dev.patchbay.api.PatchbayException;

/** A live listener holds the address. */
public final class AddressInUseException extends PatchbayException {
  private static final long serialVersionUID = 1;

  private final String address;

  public AddressInUseException(String address, String fix) {
    super("address_in_use", "another process is listening on " + address, fix);
    this.address = address;
  }

  public String address() {
    return address;
  }
}
