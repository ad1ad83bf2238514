// A client in a web page: it reads snapshots from a WebSocket, sends the player's input, and draws the world.
import { draw } from "./draw.js";
import { encodeCommands, type Input, WorldReceiver } from "./net.js";
import { Tracks } from "./tracks.js";

const ticksASecond = 60;
/** What is drawn is this far in the past, so that there is a later snapshot to move toward. */
const delayTicks = 7;

const status = document.querySelector("#status") as HTMLElement;
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const receiver = new WorldReceiver();
const creatures = receiver.maps.creatures;
const tracks = new Tracks(creatures);
/** The server's tick at the page's time 0, smoothed over the packets. */
let firstTick: number | undefined;
let bytes = 0;

const socket = new WebSocket(`ws://${location.host}/`);
socket.binaryType = "arraybuffer";
socket.onmessage = (message: MessageEvent<ArrayBuffer>) => {
  const failure = receiver.read(message.data);
  if (failure) throw failure;
  tracks.note();
  bytes += message.data.byteLength;
  const measured = receiver.world.tick - (performance.now() * ticksASecond) / 1000;
  firstTick = firstTick === undefined ? measured : firstTick + (measured - firstTick) / 10;
};

const pressed = new Set<string>();
addEventListener("keydown", (event) => {
  pressed.add(event.code);
  if (/^Arrow|^Space/.test(event.code)) event.preventDefault();
});
addEventListener("keyup", (event) => pressed.delete(event.code));
addEventListener("blur", () => { pressed.clear(); });
const held = (...codes: string[]): number => Number(codes.some((code) => pressed.has(code)));

let tick = 0;
const inputTimer = setInterval(() => {
  if (socket.readyState !== WebSocket.OPEN || firstTick === undefined) return;
  const input: Input = {
    right: held("ArrowRight", "KeyD") - held("ArrowLeft", "KeyA"),
    down: held("ArrowDown", "KeyS") - held("ArrowUp", "KeyW"),
    fires: pressed.delete("Space"),
  };
  socket.send(encodeCommands({ ack: receiver.ack(), tick: tick++, inputs: [input] }));
}, 1000 / ticksASecond);

const statusTimer = setInterval(() => {
  const ammo = [...creatures.values()].find((creature) => creature.is_yours)?.ammo;
  if (ammo !== undefined) status.textContent = `${creatures.size} creatures in view · ${bytes} bytes a second · ${ammo} shots left`;
  bytes = 0;
}, 1000);

/** The last line is the one that the server prints for this player. */
socket.onclose = () => {
  clearInterval(inputTimer);
  clearInterval(statusTimer);
  let digest = 0, player = 0;
  for (const [id, creature] of [...creatures].sort(([a], [b]) => a - b)) {
    if (creature.is_yours) player = creature.player;
    for (const number of [id, creature.ammo, 64 * creature.position.x, 64 * creature.position.y]) digest = (31 * digest + number) | 0;
  }
  status.textContent = `state of player ${player}: ${creatures.size} creatures, digest ${digest >>> 0}`;
};

requestAnimationFrame(function drawFrame(now: number): void {
  const shownTick = (firstTick ?? 0) + (now * ticksASecond) / 1000 - delayTicks;
  draw(canvas, [...creatures].map(([id, creature]) => ({ ...creature, position: tracks.at(id, shownTick) ?? creature.position })));
  requestAnimationFrame(drawFrame);
});
