import type { Output } from "./notebook";
import type { DisplayContent, Message } from "../kernel/protocol";

/** Turns a kernel's messages into notebook outputs. One serves a whole notebook. */
export function createRecorder(): (outputs: Output[], message: Message) => void {
  // An update may come from a later cell than the one that shows the display.
  const displays = new Map<string, Output[]>();
  return (outputs, { type, content }) => {
    const { transient, ...fields } = content as DisplayContent;
    const id = transient?.display_id;
    if (type === "update_display_data") {
      for (const shown of displays.get(id ?? "") ?? []) Object.assign(shown, fields);
      return;
    }
    if (!["stream", "display_data", "execute_result", "error"].includes(type)) return;
    const output = { output_type: type, ...fields } as Output;
    const last = outputs.at(-1);
    if (output.output_type === "stream" && last?.output_type === "stream") {
      if (last.name === output.name) {
        last.text += output.text;
        return;
      }
    }
    outputs.push(output);
    if (id) displays.set(id, [...(displays.get(id) ?? []), output]);
  };
}
