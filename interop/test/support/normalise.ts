/**
 * All that may differ between two runs of server-everything: its clock and its random ids.
 * The only other allowances are in the cases for get-env and toggle-simulated-logging.
 */
const VARIABLE: [RegExp, string][] = [
  [/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g, "<timestamp>"],
  [/(?<=created at )[^"]+/g, "<time of day>"],
  [/\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g, "<elicitation id>"],
  [/\b[0-9a-f]{32}\b/g, "<task id>"],
];

/** As text, so that a comparison covers the order of keys too. */
export function normalise(value: unknown): string {
  const text = JSON.stringify(value, decodeDynamicBlob, 2);
  return VARIABLE.reduce((rest, [pattern, label]) => rest.replace(pattern, label), text);
}

// These blobs hold the time of day.
function decodeDynamicBlob(this: { uri?: string }, key: string, value: unknown): unknown {
  return key === "blob" && this.uri?.startsWith("demo://resource/dynamic/")
    ? Buffer.from(String(value), "base64").toString()
    : value;
}
