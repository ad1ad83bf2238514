// Holds the package and the generated code to what C++ made of the same packets; see ../cases.cpp.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import type { EntityMap } from "bitflect";

import * as net from "./net.js";

const lines = (name: string) => readFileSync(name, "utf8").split("\n").filter((line) => line !== "");
const packets = (name: string) => lines(name).map((digits) => Buffer.from(digits, "hex"));
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
const model = Buffer.from(readFileSync("model.txt", "utf8"), "hex");

await test("the WebAssembly is at most 250 kB compressed", () => {
  assert.ok(gzipSync(readFileSync("node_modules/bitflect/dist/bitflect.wasm")).length <= 250_000);
});

await test("a receiver has the world, the events, the times and the errors of a C++ one", () => {
  const receiver = new net.WorldReceiver(model);
  let added = 0, changed = 0, removed = 0;
  function count<Key, Entity>(map: EntityMap<Key, Entity, number>) {
    map.onAdded = (key, entity) => { assert.equal(map.get(key), entity); added++; };
    map.onChanged = (key, _before, after) => { assert.equal(map.get(key), after); changed++; };
    map.onRemoved = (key) => { assert.ok(!map.has(key)); removed++; };
  }
  const { animals, keepers, levels } = receiver.maps;
  count(animals);
  count(keepers);
  count(levels);
  for (const [packet = "", error, world, ack, events, times] of lines("lossy.txt").map((line) => line.split("\t"))) {
    assert.equal(receiver.read(Buffer.from(packet, "hex"))?.message ?? "", error);
    assert.equal(hex(net.encodeWorld(receiver.world)), world);
    assert.deepEqual({ ...receiver.world, animals: new Map(animals), keepers: new Map(keepers), levels: new Map(levels) },
      net.decodeWorld(Buffer.from(world ?? "", "hex")));
    assert.equal(hex(receiver.ackBytes()), ack);
    assert.ok(hex(net.encodePing({ sent: 0, ack: receiver.ack() })).endsWith(ack ?? "?"));
    assert.equal([added, changed, removed].join(" "), events);
    assert.equal(String([...animals.keys()].reduce((sum, id) => sum + (animals.timeOf(id) ?? 0), 0)), times);
  }
  assert.ok(Math.min(added, changed, removed) > 20);
  assert.equal(typeof [...levels.keys()][0], "bigint");
  assert.equal((JSON.parse(receiver.json()) as { tick: number }).tick, receiver.world.tick);
});

await test("an entity that has not changed stays the same object, and so does a key", () => {
  const receiver = new net.HideoutReceiver();
  const [first, second] = packets("hideout.txt");
  assert.equal(receiver.read(new Uint8Array(first ?? []).buffer), undefined);
  const key = [...receiver.world.spies.keys()].find(({ x }) => x === 1);
  assert.equal(receiver.read(second ?? new Uint8Array()), undefined);
  assert.deepEqual([...receiver.world.spies], [[{ x: 1, y: 2 }, { secret: 9 }]]);
  assert.ok(key !== undefined && receiver.world.spies.has(key));
  assert.equal(receiver.read(second ?? new Uint8Array())?.code, "out_of_date");
  assert.throws(() => { receiver.setLimits({ maxDepth: 10000 }); }, RangeError);
  receiver.close();
  assert.throws(() => receiver.ack(), /closed/);
  assert.throws(() => new net.HideoutReceiver(model), { code: "other_schema" });
});

await test("a handler that throws loses no event", () => {
  const receiver = new net.WorldReceiver();
  let added = 0;
  receiver.maps.animals.onAdded = () => { if (++added === 3) throw new RangeError(); };
  packets("steady.txt").forEach((packet, tick) => {
    if (tick === 0) assert.throws(() => receiver.read(packet), RangeError);
    else assert.equal(receiver.read(packet), undefined);
    assert.deepEqual([added, receiver.world.tick], [tick === 0 ? 3 : 20, tick]);
  });
  assert.throws(() => receiver.read(new Blob() as unknown as ArrayBuffer), /binaryType/);
});

await test("packets of a message set decode, and encode to the same bytes", () => {
  assert.ok(packets("messages.txt").length > 90);
  for (const packet of packets("messages.txt")) {
    const messages = net.decodePacket(packet);
    assert.deepEqual(messages.map((message) => message.type), ["keeper", "ping", "animal"]);
    assert.equal(hex(net.encodePacket(messages)), hex(packet));
  }
  assert.throws(() => net.decodePacket(Uint8Array.of(9)), { code: "unknown_type" });
});

await test("encoding needs the user's predicates and order of keys, and then gives the bytes of C++", () => {
  const spies = new Map([[{ x: 4, y: 5 }, { secret: 6 }], [{ x: 1, y: 2 }, { secret: 3 }]]);
  const encode = () => hex(net.encodeHideout({ ...net.defaultHideout(), spies, alarm: 7 }));
  assert.throws(encode, /Hideout.spies: .* needs userCode.compareHideoutSpies/);
  net.userCode.compareHideoutSpies = (a, b) => a.x - b.x || a.y - b.y;
  net.userCode.shouldSendSpySecret = (spy) => spy.secret % 2 === 1;
  assert.equal(encode(), lines("hideout_message.txt")[0]);
  net.userCode.compareHideoutSpies = (a, b) => net.encodeHideout(net.defaultHideout()).length * (a.x - b.x);
  assert.equal(encode(), lines("hideout_message.txt")[0]);
  spies.set({ x: 4, y: 9 }, { secret: 1 });
  assert.throws(encode, /takes two of its keys for the same/);
  spies.clear();
  spies.set({ x: 1, y: 2 }, { secret: 3 });
  delete net.userCode.shouldSendSpySecret;
  assert.throws(encode, /Spy.secret: .* needs userCode.shouldSendSpySecret/);
});

await test("a value that cannot be sent is refused by name", () => {
  const send = (value: Partial<net.Animal>) => net.encodePacket([{ type: "animal", value: { ...net.defaultAnimal(), ...value } }]);
  assert.deepEqual(net.decodePacket(send({}))[0]?.value, net.defaultAnimal());
  assert.deepEqual([net.defaultAnimal().heading, net.defaultAnimal().tag, net.defaultAnimal().eats], [90, 7n, net.Diet.plants]);
  assert.throws(() => send({ goal: { x: 8, y: 0 } }), /animal.goal.x: 8 is outside the range 0 to 7/);
  assert.throws(() => send({ chip: 1.5 }), /Animal.chip: a whole number is needed, not 1.5/);
  assert.throws(() => net.encodePacket({} as net.Message[]), /packet: an array, a Set or a Map is needed/);
  assert.throws(() => send({ born: 2n ** 63n }), /Animal.born/);
  assert.throws(() => send({ habits: net.Habit.flies | 4 }), /bit 2 is not a flag/);
});
