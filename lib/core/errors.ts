/** A mistake in the user's input or options. The message stands alone, without a stack trace. */
export class InputError extends Error {
  override name = "InputError";
}
