// Writes src/generated from the OpenAPI description.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";

const banner = "// Code generated from openapi.json by make generate. DO NOT EDIT.\n\n";
const folder = new URL("../src/generated/", import.meta.url);
const spec = JSON.parse(await readFile(new URL("../../../openapi.json", import.meta.url), "utf8"));

const schema = await openapiTS(spec, {
  alphabetize: true,
  defaultNonNullable: false,
  emptyObjectsUnknown: true,
  transform: (node) => (node.format === "binary" ? ts.factory.createTypeReferenceNode("Uint8Array") : undefined),
});

function answerOf(operation) {
  const content = operation.responses["200"]?.content ?? {};
  // A backup can be larger than memory, and take longer than a request may.
  if ("text/event-stream" in content || operation.operationId === "getBackup") return "stream";
  const [type, media] = Object.entries(content)[0] ?? ["application/json"];
  if (type === "application/json") return "json";
  return media.schema?.format === "binary" ? "bytes" : "text";
}

/** How long the server holds the answer by default, if it does. */
function heldMsOf({ parameters = [] }) {
  const unitsMs = { timeoutMs: 1, seconds: 1000 };
  return parameters.flatMap(({ name, schema }) => unitsMs[name] * schema.default || []);
}

const routes = Object.entries(spec.paths)
  .flatMap(([path, item]) =>
    Object.entries(item).map(([method, operation]) => {
      const route = JSON.stringify([method.toUpperCase(), path, answerOf(operation), ...heldMsOf(operation)]);
      return [operation.operationId, `  /** ${operation.summary} */\n  ${operation.operationId}: ${route},\n`];
    }),
  )
  .sort(([a], [b]) => (a < b ? -1 : 1))
  .map(([, line]) => line);

await mkdir(folder, { recursive: true });
await writeFile(new URL("schema.ts", folder), banner + astToString(schema));
await writeFile(new URL("routes.ts", folder), `${banner}export const routes = {\n${routes.join("")}} as const;\n`);
