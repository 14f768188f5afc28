import assert from "node:assert/strict";
import { test } from "node:test";
import { fromBase64, parseJson, RawJson, toBase64 } from "cometmq";

const { stringifyJson } = await import(new URL("json.js", import.meta.resolve("cometmq")));

test("only integers that a number would round become bigint", () => {
  const text = '[9007199254740991,9007199254740993,-9007199254740993,"9007199254740993",0.12345678901234567,1e16,"\\"12345678901234567890"]';
  const expected = [9007199254740991, 9007199254740993n, -9007199254740993n, "9007199254740993", 0.12345678901234566, 1e16, '"12345678901234567890'];
  assert.deepEqual(parseJson(text), expected);
});

test("invalid JSON stays invalid", () => {
  for (const text of ["{12345678901234567890:1}", "012345678901234567890", ""]) {
    assert.throws(() => parseJson(text), SyntaxError);
    assert.throws(() => new RawJson(text), SyntaxError);
  }
});

test("bigint and raw text are written as they are, and NaN is refused", () => {
  assert.equal(stringifyJson({ a: 2n ** 64n, b: new RawJson('[1.10, "$&"]') }), '{"a":18446744073709551616,"b":[1.10, "$&"]}');
  assert.throws(() => stringifyJson({ total: NaN }), /NaN in "total"/);
});

test("random values survive a round trip", () => {
  let seed = 1;
  const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  const several = (make) => Array.from({ length: below(5) }, make);
  const text = () => several(() => ['"', "\\", "12345678901234567890", "é", "\n", "-", "$1"][below(7)]).join("");
  const value = (depth) =>
    [
      text,
      () => (below(2) ? 1n : -1n) * (2n ** 53n + BigInt(below(1e9))),
      () => below(1e9) / 7,
      () => several(() => value(depth + 1)),
      () => Object.fromEntries(several(() => [text(), value(depth + 1)])),
    ][below(depth < 4 ? 5 : 3)]();
  for (let round = 0; round < 2000; round++) {
    const original = value(0);
    assert.deepEqual(parseJson(stringifyJson(original)), original);
  }
});

test("the largest body converts without exhausting the stack", () => {
  const bytes = Uint8Array.from({ length: 4 << 20 }, (_, index) => index * 31);
  assert.equal(Buffer.compare(fromBase64(toBase64(bytes)), bytes), 0);
  const escapes = '"'.repeat(2 << 20);
  assert.ok(parseJson(stringifyJson([escapes, 2n ** 60n]))[0] === escapes);
});
